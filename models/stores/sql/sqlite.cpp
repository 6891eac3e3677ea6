#include "stores/sql/drivers.h"

#include "base/error.h"
#include "base/text.h"

#include <sqlite3.h>

#include <filesystem>
#include <thread>

namespace qs::sql {
namespace {

using namespace std::chrono_literals;

constexpr auto lockPatience = 5s;
/// After this long a writer queues for the lock, and no longer waits for a moment with no reader.
constexpr auto politeWait = 2s;

class SqliteRow final : public Row {
public:
    explicit SqliteRow(sqlite3_stmt* statement) : m_statement(statement) {}

    std::optional<std::int64_t> optionalInteger(int column) const override {
        sqlite3_value* value = sqlite3_column_value(m_statement, column);
        return sqlite3_value_type(value) == SQLITE_NULL ? std::nullopt
                                                        : std::optional<std::int64_t>(sqlite3_value_int64(value));
    }

    std::string_view text(int column) const override {
        sqlite3_value* value = sqlite3_column_value(m_statement, column);
        const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
        return {bytes ? bytes : "", static_cast<std::size_t>(sqlite3_value_bytes(value))};
    }

    php::Value toArray() const override {
        php::Value columns = php::Value::array();
        for (int column = 0; column < sqlite3_column_count(m_statement); ++column) {
            columns.add(sqlite3_column_name(m_statement, column), valueAt(column));
        }
        return columns;
    }

private:
    php::Value valueAt(int column) const {
        switch (sqlite3_column_type(m_statement, column)) {
        case SQLITE_NULL:
            return {};
        case SQLITE_INTEGER:
            return php::Value::integer(integer(column));
        case SQLITE_FLOAT:
            return php::Value::real(sqlite3_column_double(m_statement, column));
        default:
            return php::Value::string(string(column));
        }
    }

    sqlite3_stmt* m_statement;
};

bool isMarkedWritable(const std::string& path) {
    using std::filesystem::perms;
    std::error_code ignored;
    return (std::filesystem::status(path, ignored).permissions() &
            (perms::owner_write | perms::group_write | perms::others_write)) != perms::none;
}

class SqliteConnection final : public Connection {
public:
    SqliteConnection(std::string path, Access access) : m_path(std::move(path)) {
        // A reader opens for writing too, with query_only. Only so can it take away the -wal and -shm files
        // that its reading makes, and read a database whose last writer crashed.
        const int mode = isMarkedWritable(m_path) ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
        std::error_code ignored;
        const bool walInUse = std::filesystem::exists(m_path + "-wal", ignored);
        sqlite3* handle = nullptr;
        const int status = sqlite3_open_v2(m_path.c_str(), &handle, mode | SQLITE_OPEN_NOMUTEX, nullptr);
        m_database.reset(handle);
        check(status);
        sqlite3_busy_handler(handle, waitForLock, this);
        if (access == Access::Read) {
            sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, walInUse ? 1 : 0, nullptr);
            execute("PRAGMA query_only = ON", {});
        } else if (sqlite3_db_readonly(handle, "main") == 1) {
            fail(SQLITE_READONLY);
        }
    }

    void query(const std::string& statement, Params params, const RowVisitor& visit) override {
        if (m_stop.stop_requested()) {
            throw Cancelled();
        }
        // One with no parameters, or with a list of ids, has values written in, and so never comes again.
        const Statement once = params.empty() || contains(statement, "id IN (") ? prepare(statement)
                                                                                : Statement(nullptr, sqlite3_finalize);
        const Statement running(once ? once.get() : cached(statement), sqlite3_reset);
        int index = 0;
        for (const Param& param : params) {
            check(bind(running.get(), ++index, param));
        }
        const SqliteRow row(running.get());
        int status = sqlite3_step(running.get());
        for (; status == SQLITE_ROW && visit(row); status = sqlite3_step(running.get())) {
        }
        check(status == SQLITE_ROW || status == SQLITE_DONE ? SQLITE_OK : status);
    }

    std::int64_t execute(const std::string& statement, Params params) override {
        query(statement, params, [](const Row&) { return true; });
        return sqlite3_changes64(m_database.get());
    }

    std::int64_t insert(const std::string& statement, Params params) override {
        execute(statement, params);
        return sqlite3_last_insert_rowid(m_database.get());
    }

    void transaction(const std::function<void()>& work) override {
        // The application's writers only poll for the lock, so they need gaps to get it at all.
        std::this_thread::sleep_until(m_nextWriteAt);
        requireSameFile();
        try {
            beginExclusive();
            const auto started = Steady::now();
            work();
            execute("COMMIT", {});
            m_nextWriteAt = Steady::now() + std::max<Steady::duration>(Steady::now() - started - 2ms, 0ms) / 4;
        } catch (...) {
            rollBack();
            throw;
        }
    }

    std::string quoted(std::string_view identifier) const override {
        const std::unique_ptr<char, decltype(&sqlite3_free)> text(
            sqlite3_mprintf("\"%w\"", std::string(identifier).c_str()), sqlite3_free);
        return text.get();
    }

    Driver driver() const override { return Driver::Sqlite; }
    std::string productName() const override { return "SQLite"; }
    bool isServer() const override { return false; }
    std::string_view lockClause(bool /*skipLocked*/) const override { return ""; }

    ColumnsByTable tables() override {
        ColumnsByTable found =
            readTables("SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c "
                       "WHERE t.type = 'table' AND t.sql NOT LIKE 'CREATE VIRTUAL%'");
        m_hasSequences = found.contains("sqlite_sequence");
        return found;
    }

    bool hasIndexOn(const std::string& table, std::string_view column) override {
        return scalar("SELECT 1 FROM pragma_index_list(?) i WHERE NOT i.partial AND "
                      "(SELECT group_concat(name) FROM pragma_index_info(i.name)) = ?",
                      {table, column})
            .has_value();
    }

    std::optional<std::int64_t> lastSequenceValue(const std::string& table) override {
        return m_hasSequences ? scalar("SELECT seq FROM sqlite_sequence WHERE name = ?", {table}) : std::nullopt;
    }

    std::int64_t changeToken() override {
        requireSameFile();
        return scalar("PRAGMA data_version").value_or(0);
    }

    void cancelOn(std::stop_token stop) override { m_stop = std::move(stop); }

private:
    using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

    static int bind(sqlite3_stmt* statement, int index, const Param& param) {
        if (const auto* number = std::get_if<std::int64_t>(&param.value)) {
            return sqlite3_bind_int64(statement, index, *number);
        }
        if (const auto* text = std::get_if<std::string_view>(&param.value)) {
            return sqlite3_bind_text64(statement, index, text->empty() ? "" : text->data(), text->size(), SQLITE_STATIC,
                                       SQLITE_UTF8);
        }
        return sqlite3_bind_null(statement, index);
    }

    static int waitForLock(void* connection, int earlierCalls) {
        auto& self = *static_cast<SqliteConnection*>(connection);
        if (earlierCalls == 0) {
            self.m_waitingSince = Steady::now();
        }
        std::this_thread::sleep_for(500us);
        return !self.m_stop.stop_requested() && Steady::now() - self.m_waitingSince < lockPatience ? 1 : 0;
    }

    Statement prepare(const std::string& statement) {
        sqlite3_stmt* handle = nullptr;
        check(sqlite3_prepare_v2(m_database.get(), statement.c_str(), -1, &handle, nullptr));
        return {handle, sqlite3_finalize};
    }

    sqlite3_stmt* cached(const std::string& statement) {
        auto found = m_statements.find(statement);
        if (found == m_statements.end()) {
            found = m_statements.emplace(statement, prepare(statement)).first;
        }
        return found->second.get();
    }

    /// queue:work reads and then writes in one deferred transaction, and SQLite fails that at once, with no wait, if
    /// anyone holds the RESERVED lock in between. Going straight from SHARED to EXCLUSIVE never holds it, and
    /// succeeds only while no such transaction is open.
    void beginExclusive() {
        for (const auto started = Steady::now(); Steady::now() - started < politeWait;
             std::this_thread::sleep_for(200us)) {
            execute("BEGIN", {});
            scalar("SELECT 1 FROM sqlite_master");
            if (first("PRAGMA journal_mode", {}, [](const Row& row) { return row.string(0); }) == "wal") {
                rollBack();
                break;
            }
            sqlite3_file* file = nullptr;
            check(sqlite3_file_control(m_database.get(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
            if (file->pMethods->xLock(file, SQLITE_LOCK_EXCLUSIVE) == SQLITE_OK) {
                return;
            }
            rollBack();
        }
        execute("BEGIN EXCLUSIVE", {});
    }

    void rollBack() { sqlite3_exec(m_database.get(), "ROLLBACK", nullptr, nullptr, nullptr); }

    void requireSameFile() {
        int moved = 0;
        sqlite3_file_control(m_database.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
        if (moved != 0) {
            throw StoreError(cat(m_path, " was moved, replaced or deleted."));
        }
    }

    void check(int status) const {
        if (status != SQLITE_OK) {
            fail(status);
        }
    }

    [[noreturn]] void fail(int status) const {
        if (m_stop.stop_requested()) {
            throw Cancelled();
        }
        switch (status) {
        case SQLITE_BUSY:
            throw StoreError(cat(m_path, " is locked by another program."),
                             "Look for an open transaction or a running migration, then try again.");
        case SQLITE_NOTADB:
            throw StoreError(cat(m_path, " is not an SQLite database."),
                             "Laravel's own is database/database.sqlite in the project.");
        case SQLITE_READONLY:
            throw StoreError(cat(m_path, " is read-only."),
                             "Changing it needs write permission on the file and on its folder.");
        case SQLITE_CANTOPEN:
        case SQLITE_PERM:
            throw StoreError(cat(m_path, " cannot be opened."), "Check the permissions of the file and of its folder.");
        case SQLITE_CORRUPT:
            throw StoreError(cat(m_path, " is damaged."), "Copy it, then run `PRAGMA integrity_check` in sqlite3.");
        case SQLITE_FULL:
            throw StoreError(cat("The disk that holds ", m_path, " is full."));
        case SQLITE_IOERR:
            throw StoreError(cat(m_path, " cannot be read or written."), "Its disk may be full or failing.");
        default:
            throw StoreError(cat(m_path, ": ", sqlite3_errmsg(m_database.get()), '.'));
        }
    }

    std::string m_path;
    std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_database{nullptr, sqlite3_close};
    std::unordered_map<std::string, Statement> m_statements;
    std::stop_token m_stop;
    Steady::time_point m_waitingSince;
    Steady::time_point m_nextWriteAt;
    bool m_hasSequences = false;
};

} // namespace

std::unique_ptr<Connection> openSqlite(const std::string& absolutePath, Access access) {
    return std::make_unique<SqliteConnection>(absolutePath, access);
}

} // namespace qs::sql
