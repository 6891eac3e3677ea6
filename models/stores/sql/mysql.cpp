#include "stores/sql/server_connection.h"

#include "base/error.h"
#include "base/text.h"
#include "stores/net/route.h"

#include <errmsg.h>
#include <mysql.h>
#include <mysqld_error.h>

#include <poll.h>
#include <sys/socket.h>

namespace qs::sql {
namespace {

class MysqlRow final : public TextRow {
public:
    explicit MysqlRow(MYSQL_RES* result) : m_result(result) {}

    bool next() {
        m_fields = mysql_fetch_row(m_result);
        m_lengths = mysql_fetch_lengths(m_result);
        return m_fields != nullptr;
    }

    std::string_view text(int column) const override {
        return isNull(column) ? "" : std::string_view(m_fields[column], m_lengths[column]);
    }

private:
    const MYSQL_FIELD& field(int column) const { return mysql_fetch_fields(m_result)[column]; }
    int columnCount() const override { return static_cast<int>(mysql_num_fields(m_result)); }
    std::string columnName(int column) const override { return field(column).name; }
    bool isNull(int column) const override { return m_fields[column] == nullptr; }
    bool isIntegerColumn(int column) const override {
        return IS_NUM(field(column).type) && field(column).type != MYSQL_TYPE_NEWDECIMAL;
    }

    MYSQL_RES* m_result;
    MYSQL_ROW m_fields = nullptr;
    unsigned long* m_lengths = nullptr;
};

using MysqlHandle = std::unique_ptr<MYSQL, decltype(&mysql_close)>;

const char* textOrNull(const std::string& text) {
    return text.empty() ? nullptr : text.c_str();
}

MysqlHandle configuredHandle(const Address& address) {
    // mysql_init() would do this too, but not safely from several threads.
    [[maybe_unused]] static const int initialised = mysql_library_init(0, nullptr, nullptr);
    MysqlHandle handle(mysql_init(nullptr), mysql_close);
    const unsigned never = 0;
    const unsigned protocol =
        address.socket.empty() && address.host != "localhost" ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;
    mysql_options(handle.get(), MYSQL_OPT_LOCAL_INFILE, &never);
    mysql_options(handle.get(), MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(handle.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (address.tls >= Address::Tls::VerifyAuthority) {
        // Only with verification on does the client refuse a server that has no TLS before it sends the password.
        const my_bool always = 1;
        mysql_ssl_set(handle.get(), textOrNull(address.tlsKey), textOrNull(address.tlsCertificate),
                      textOrNull(address.tlsAuthority), nullptr, nullptr);
        mysql_options(handle.get(), MYSQL_OPT_SSL_ENFORCE, &always);
        mysql_options(handle.get(), MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &always);
    }
    return handle;
}

/// Where the client has to connect to.
Address mysqlEntranceTo(Address address) {
    if (!address.route) {
        return address;
    }
    if (address.tls >= Address::Tls::VerifyAuthority) {
        throw Error(address.text() + ": MySQL's client cannot verify a certificate through a tunnel.",
                    "Connect without SSH, or by a URL that does not ask for TLS.");
    }
    address.socket =
        address.route->entranceTo({address.host, address.port, address.socket}, net::Route::Entrance::Socket).socket;
    address.host = "localhost";
    return address;
}

class MysqlConnection final : public ServerConnection {
public:
    MysqlConnection(const Address& where, Access access) : ServerConnection(where, access) {}

    std::int64_t insert(const std::string& statement, Params params) override {
        execute(statement, params);
        return static_cast<std::int64_t>(mysql_insert_id(m_handle.get()));
    }

    std::string quoted(std::string_view identifier) const override { return quotedWith('`', identifier); }
    std::string productName() const override { return m_isMariadb ? "MariaDB" : "MySQL"; }
    Driver driver() const override { return Driver::Mysql; }

    ColumnsByTable tables() override {
        return readTables("SELECT table_name, column_name, IF(extra LIKE '% GENERATED%', 'generated', data_type) FROM "
                          "information_schema.columns WHERE "
                          "table_schema = DATABASE()");
    }

    std::optional<std::int64_t> lastSequenceValue(const std::string& table) override {
        return scalar("SELECT auto_increment - 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND "
                      "table_name = ?",
                      {table});
    }

private:
    bool isConnected() const override { return m_handle != nullptr; }

    void connect() override {
        const Address& where = m_entrance = mysqlEntranceTo(address());
        m_handle = configuredHandle(where);
        mysql_options(m_handle.get(), MYSQL_OPT_NONBLOCK, nullptr);
        MYSQL* connected = nullptr;
        finish(mysql_real_connect_start(&connected, m_handle.get(), textOrNull(where.host), where.user.c_str(),
                                        where.password.c_str(), where.database.c_str(),
                                        static_cast<unsigned>(where.port), textOrNull(where.socket), CLIENT_FOUND_ROWS),
               connectPatience, [&](int ready) { return mysql_real_connect_cont(&connected, m_handle.get(), ready); });
        if (!connected) {
            fail(mysql_error(m_handle.get()), true);
        }
        if (where.tls >= Address::Tls::VerifyAuthority && !mysql_get_ssl_cipher(m_handle.get())) {
            fail("The server offers no TLS", true);
        }
        m_threadId = mysql_thread_id(m_handle.get());
        m_isMariadb = mariadb_connection(m_handle.get()) != 0;
        setSkipsLocked(mysql_get_server_version(m_handle.get()) >= (m_isMariadb ? 100'600UL : 80'001UL));
        try {
            // Repeatable read would lock the gaps into which the application inserts. MySQL 8 caches auto_increment.
            perform("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED", {}, nullptr);
            perform("SET SESSION sql_mode = 'STRICT_ALL_TABLES' /*!80003 , information_schema_stats_expiry = 0 */", {},
                    nullptr);
            if (!where.timeZone.empty()) {
                perform("SET time_zone = ?", {where.timeZone}, nullptr);
            }
        } catch (const StoreError&) {
            disconnect();
            throw;
        }
    }

    void disconnect() override {
        // Closing says goodbye first, which must not wait on a server that hangs.
        if (m_handle && m_suspended) {
            shutdown(mysql_get_socket(m_handle.get()), SHUT_RDWR);
        }
        m_handle.reset();
        m_threadId = 0;
        m_suspended = false;
    }

    void interrupt() override {
        const Address& where = m_entrance;
        const MysqlHandle other = configuredHandle(where);
        const unsigned second = 1;
        for (const mysql_option timeout :
             {MYSQL_OPT_CONNECT_TIMEOUT, MYSQL_OPT_READ_TIMEOUT, MYSQL_OPT_WRITE_TIMEOUT}) {
            mysql_options(other.get(), timeout, &second);
        }
        if (m_threadId != 0 &&
            mysql_real_connect(other.get(), textOrNull(where.host), where.user.c_str(), where.password.c_str(), nullptr,
                               static_cast<unsigned>(where.port), textOrNull(where.socket), 0)) {
            mysql_query(other.get(), cat("KILL QUERY ", m_threadId).c_str());
        }
    }

    std::int64_t perform(const std::string& statement, Params params, const RowVisitor* visit) override {
        MYSQL* handle = m_handle.get();
        const std::string text = substitute(statement, params, [&](const Param& param) { return literal(param); });
        int failed = 0;
        finish(mysql_real_query_start(&failed, handle, text.data(), text.size()), queryPatience,
               [&](int ready) { return mysql_real_query_cont(&failed, handle, ready); });
        MYSQL_RES* stored = nullptr;
        if (failed == 0) {
            finish(mysql_store_result_start(&stored, handle), queryPatience,
                   [&](int ready) { return mysql_store_result_cont(&stored, handle, ready); });
        }
        const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(stored, mysql_free_result);
        if (const unsigned code = mysql_errno(handle); code != 0) {
            fail(mysql_error(handle), IS_MYSQL_ERROR(code) || IS_MARIADB_ERROR(code) || code == ER_SERVER_SHUTDOWN ||
                                          code == ER_CONNECTION_KILLED);
        }
        const auto changed = static_cast<std::int64_t>(mysql_affected_rows(handle));
        for (MysqlRow row(stored); stored && visit && row.next() && (*visit)(row);) {
        }
        return changed;
    }

    /// Resumes one of the library's non-blocking calls until it is done.
    void finish(int waitingFor, Steady::duration patience, const std::function<int(int)>& resume) {
        const auto deadline = Steady::now() + patience;
        for (m_suspended = true; waitingFor != 0;) {
            const auto events = static_cast<short>(((waitingFor & MYSQL_WAIT_READ) != 0 ? POLLIN : 0) |
                                                   ((waitingFor & MYSQL_WAIT_WRITE) != 0 ? POLLOUT : 0));
            await(mysql_get_socket(m_handle.get()), events, deadline);
            waitingFor = resume(waitingFor & (MYSQL_WAIT_READ | MYSQL_WAIT_WRITE));
        }
        m_suspended = false;
    }

    std::string literal(const Param& param) const {
        if (const auto* text = std::get_if<std::string_view>(&param.value)) {
            std::string escaped((text->size() * 2) + 1, '\0');
            escaped.resize(mysql_real_escape_string(m_handle.get(), escaped.data(), text->begin(), text->size()));
            return cat('\'', escaped, '\'');
        }
        const auto* number = std::get_if<std::int64_t>(&param.value);
        return number ? cat(*number) : "NULL";
    }

    Address m_entrance;
    MysqlHandle m_handle{nullptr, mysql_close};
    unsigned long m_threadId = 0;
    bool m_isMariadb = false;
    bool m_suspended = false;
};

} // namespace

std::unique_ptr<Connection> openMysql(const Address& address, Access access) {
    return std::make_unique<MysqlConnection>(address, access);
}

} // namespace qs::sql
