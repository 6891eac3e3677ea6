#include "stores/sql/sql_stores.h"

#include "base/text.h"

namespace qs::sql {
namespace {

class SqlLockStore final : public LockStore {
public:
    SqlLockStore(Connection& connection, const std::string& table)
        : m_database(connection), m_table(connection.quoted(table)) {}

    std::vector<Lock> all() override {
        return m_database.collect(
            cat("SELECT key, owner, expiration FROM ", m_table, " ORDER BY key"), {},
            [](const Row& row) { return Lock{row.string(0), row.string(1), timeAt(row, 2).value_or(0)}; });
    }

    std::int64_t countHeld(UnixTime now) override {
        return m_database.scalar(cat("SELECT count(*) FROM ", m_table, " WHERE expiration > ?"), {now}).value_or(0);
    }

    bool acquire(const Lock& lock, UnixTime now) override {
        m_database.execute(cat("DELETE FROM ", m_table, " WHERE key = ? AND (owner = ? OR expiration <= ?)"),
                           {lock.key, lock.owner, now});
        return m_database.execute(
                   cat("INSERT INTO ", m_table, " (key, owner, expiration) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"),
                   {lock.key, lock.owner, lock.expiration}) == 1;
    }

    void release(std::string_view key, std::optional<std::string_view> owner) override {
        const std::string statement = cat("DELETE FROM ", m_table, " WHERE key = ?");
        owner ? m_database.execute(statement + " AND owner = ?", {key, *owner}) : m_database.execute(statement, {key});
    }

private:
    Connection& m_database;
    std::string m_table;
};

class SqlCacheStore final : public CacheStore {
public:
    SqlCacheStore(Connection& connection, const std::string& table)
        : m_database(connection), m_table(connection.quoted(table)) {}

    std::map<std::string, Item> entries(const std::optional<std::string>& prefix, std::string_view start,
                                        UnixTime now) override {
        std::map<std::string, Item> found;
        const RowVisitor take = [&](const Row& row) {
            if (const std::string_view key = row.text(0); row.integer(2) > now) {
                found.emplace(key.substr(prefix ? prefix->size() : key.find(start)),
                              Item{row.string(1), row.integer(2)});
            }
            return true;
        };
        const std::string select = cat("SELECT key, value, expiration FROM ", m_table, " WHERE key ");
        if (prefix) {
            m_database.query(select + ">= ? AND key < ?", {cat(*prefix, start), cat(*prefix, start, "\U0010ffff")},
                             take);
        } else {
            // The inner query reads the index alone, and none of the cached values.
            m_database.query(cat(select, "IN (SELECT key FROM ", m_table, " WHERE instr(key, ?) > 0)"), {start}, take);
        }
        return found;
    }

    void put(std::string_view key, const Item& item) override {
        forget(key);
        m_database.execute(cat("INSERT INTO ", m_table, " (key, value, expiration) VALUES (?, ?, ?)"),
                           {key, item.value, item.expiration});
    }

    void forget(std::string_view key) override {
        m_database.execute(cat("DELETE FROM ", m_table, " WHERE key = ?"), {key});
    }

private:
    Connection& m_database;
    std::string m_table;
};

} // namespace

std::unique_ptr<LockStore> makeLockStore(Connection& connection, const Schema& schema) {
    return std::make_unique<SqlLockStore>(connection, schema.names.locks);
}

std::unique_ptr<CacheStore> makeCacheStore(Connection& connection, const Schema& schema) {
    return std::make_unique<SqlCacheStore>(connection, schema.names.cache);
}

} // namespace qs::sql
