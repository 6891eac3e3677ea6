#include "stores/sql/sql_stores.h"

#include "base/text.h"

namespace qs::sql {
namespace {

class SqlLockStore final : public LockStore {
public:
    explicit SqlLockStore(const Table& table)
        : m_database(table.connection), m_table(table.quotedName()), m_key(m_database.quoted("key")) {}

    bool canList() const override { return true; }

    std::vector<Lock> list(std::span<const std::string> /*likelyNames*/) override {
        return m_database.collect(
            cat("SELECT ", m_key, ", owner, expiration FROM ", m_table, " ORDER BY 1"), {},
            [](const Row& row) { return Lock{row.string(0), row.string(1), timeAt(row, 2).value_or(0)}; });
    }

    std::int64_t countHeld(UnixTime now) override {
        return m_database.scalar(cat("SELECT count(*) FROM ", m_table, " WHERE expiration > ", now)).value_or(0);
    }

    bool acquire(const Lock& lock, UnixTime now) override {
        m_database.execute(cat("DELETE FROM ", m_table, " WHERE ", m_key, " = ? AND (owner = ? OR expiration <= ?)"),
                           {lock.key, lock.owner, now});
        const bool mysql = m_database.driver() == Driver::Mysql;
        return m_database.execute(cat(mysql ? "INSERT IGNORE INTO " : "INSERT INTO ", m_table, " (", m_key,
                                      ", owner, expiration) VALUES (?, ?, ?)", mysql ? "" : " ON CONFLICT DO NOTHING"),
                                  {lock.key, lock.owner, lock.expiration}) == 1;
    }

    void release(std::string_view key, std::optional<std::string_view> owner) override {
        const std::string statement = cat("DELETE FROM ", m_table, " WHERE ", m_key, " = ?");
        owner ? m_database.execute(statement + " AND owner = ?", {key, *owner}) : m_database.execute(statement, {key});
    }

private:
    Connection& m_database;
    std::string m_table;
    std::string m_key;
};

class SqlCacheStore final : public CacheStore {
public:
    explicit SqlCacheStore(const Table& table)
        : m_database(table.connection), m_table(table.quotedName()), m_key(m_database.quoted("key")) {}

    std::map<std::string, Item> entries(const Search& search, UnixTime now) override {
        const std::string start = cat(search.prefix.value_or(""), search.start);
        std::map<std::string, Item> found;
        const RowVisitor take = [&](const Row& row) {
            // LIKE ignores case, and reads _ as any character.
            const std::string_view key = row.text(0);
            if (const std::size_t at = key.find(start);
                row.integer(2) > now && (search.prefix ? at == 0 : at != std::string_view::npos)) {
                found.emplace(key.substr(search.prefix ? search.prefix->size() : at),
                              Item{row.string(1), row.integer(2)});
            }
            return true;
        };
        const std::string select = cat("SELECT ", m_key, ", value, expiration FROM ", m_table, " WHERE ", m_key);
        if (search.prefix && !m_database.isServer()) {
            m_database.query(cat(select, " >= ? AND ", m_key, " < ?"), {start, start + "\U0010ffff"}, take);
        } else {
            // The inner query reads the index alone, and none of the cached values.
            m_database.query(cat(select, " IN (SELECT ", m_key, " FROM ", m_table, " WHERE ", m_key, " LIKE ?)"),
                             {cat(search.prefix ? "" : "%", start, '%')}, take);
        }
        return found;
    }

    void put(std::string_view key, const Item& item) override {
        forget(key);
        m_database.execute(cat("INSERT INTO ", m_table, " (", m_key, ", value, expiration) VALUES (?, ?, ?)"),
                           {key, item.value, item.expiration});
    }

    void forget(std::string_view key) override {
        m_database.execute(cat("DELETE FROM ", m_table, " WHERE ", m_key, " = ?"), {key});
    }

private:
    Connection& m_database;
    std::string m_table;
    std::string m_key;
};

} // namespace

std::unique_ptr<LockStore> makeLockStore(const Table& table) {
    return std::make_unique<SqlLockStore>(table);
}

std::unique_ptr<CacheStore> makeCacheStore(const Table& table) {
    return std::make_unique<SqlCacheStore>(table);
}

} // namespace qs::sql
