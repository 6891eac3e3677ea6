#include "stores/sql/sql_stores.h"

#include "base/text.h"

namespace qs::sql {
namespace {

class SqlRecordStore final : public RecordStore {
public:
    SqlRecordStore(Connection& connection, const Schema& schema) : m_database(connection), m_schema(schema) {}

    bool servesConnection(std::string_view connection) override {
        return connection.empty() || connection == m_database.driverName();
    }

    bool hasColumn(const std::string& table, const std::string& column) override {
        return m_schema.hasColumn(m_schema.prefix + table, column);
    }

    std::optional<php::Value> find(const std::string& table, const std::string& keyColumn,
                                   const php::Value& key) override {
        const std::string statement = cat("SELECT * FROM ", m_database.quoted(m_schema.prefix + table), " WHERE ",
                                          m_database.quoted(keyColumn), " = ?");
        return m_database.first(statement, {key.isString() ? Param(key.text) : Param(key.toInteger())},
                                [](const Row& row) { return row.toArray(); });
    }

private:
    Connection& m_database;
    const Schema& m_schema;
};

} // namespace

std::unique_ptr<RecordStore> makeRecordStore(Connection& connection, const Schema& schema) {
    return std::make_unique<SqlRecordStore>(connection, schema);
}

} // namespace qs::sql
