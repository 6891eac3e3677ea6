#include "stores/sql/sql_stores.h"

#include "base/text.h"

namespace qs::sql {
namespace {

class SqlRecordStore final : public RecordStore {
public:
    SqlRecordStore(Connection& connection, const ColumnsByTable& tables, const Layout& layout)
        : m_database(connection), m_tables(tables), m_layout(layout) {}

    bool servesConnection(std::string_view connection) override {
        return connection.empty() || std::ranges::count(m_layout.modelConnections, connection) > 0;
    }

    bool hasColumn(const std::string& table, const std::string& column) override {
        const auto found = m_tables.find(m_layout.modelPrefix + table);
        return found != m_tables.end() && found->second.contains(column);
    }

    std::optional<php::Value> find(const std::string& table, const std::string& keyColumn,
                                   const php::Value& key) override {
        const std::string statement = cat("SELECT * FROM ", m_database.quoted(m_layout.modelPrefix + table), " WHERE ",
                                          m_database.quoted(keyColumn), " = ? LIMIT 1");
        return m_database.first(statement, {key.isString() ? Param(key.text) : Param(key.toInteger())},
                                [](const Row& row) { return row.toArray(); });
    }

private:
    Connection& m_database;
    const ColumnsByTable& m_tables;
    const Layout& m_layout;
};

} // namespace

std::unique_ptr<RecordStore> makeRecordStore(Connection& connection, const ColumnsByTable& tables,
                                             const Layout& layout) {
    return std::make_unique<SqlRecordStore>(connection, tables, layout);
}

} // namespace qs::sql
