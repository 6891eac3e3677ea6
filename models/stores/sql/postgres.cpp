#include "stores/sql/server_connection.h"

#include "base/error.h"
#include "base/text.h"
#include "stores/net/route.h"

#include <QDir>

#include <libpq-fe.h>
#include <openssl/x509.h>

#include <poll.h>

#include <future>
#include <thread>

namespace qs::sql {
namespace {

class PostgresRow final : public TextRow {
public:
    explicit PostgresRow(const PGresult* result) : m_result(result) {}

    bool next() { return ++m_row < PQntuples(m_result); }

    std::string_view text(int column) const override {
        return {PQgetvalue(m_result, m_row, column), static_cast<std::size_t>(PQgetlength(m_result, m_row, column))};
    }

private:
    int columnCount() const override { return PQnfields(m_result); }
    std::string columnName(int column) const override { return PQfname(m_result, column); }
    bool isNull(int column) const override { return PQgetisnull(m_result, m_row, column) != 0; }

    bool isIntegerColumn(int column) const override {
        // The type numbers of int8, int2 and int4.
        const Oid type = PQftype(m_result, column);
        return type == 20 || type == 21 || type == 23;
    }

    const PGresult* m_result;
    int m_row = -1;
};

/// libpq knows only the user's own file, and none of the system's authorities.
std::string authorityFor(const Address& address) {
    const bool userHasOne =
        !qEnvironmentVariableIsEmpty("PGSSLROOTCERT") || QDir::home().exists(u".postgresql/root.crt"_qs);
    const bool needsDefault =
        address.tls >= Address::Tls::VerifyAuthority && address.tlsAuthority.empty() && !userHasOne;
    return needsDefault ? X509_get_default_cert_file() : address.tlsAuthority;
}

/// A port, because libpq has no TLS on a socket. The host is empty when there is no tunnel.
net::Endpoint postgresEntranceTo(const Address& address) {
    if (!address.route) {
        return {.port = address.port};
    }
    const std::string folder = address.socket.empty() && address.host.starts_with('/') ? address.host : address.socket;
    return address.route->entranceTo(
        {address.host, address.port, folder.empty() ? "" : cat(folder, "/.s.PGSQL.", address.port)},
        net::Route::Entrance::Port);
}

class PostgresConnection final : public ServerConnection {
public:
    PostgresConnection(const Address& where, Access access) : ServerConnection(where, access) {}

    std::int64_t insert(const std::string& statement, Params params) override {
        requireWritable();
        return scalar(statement + " RETURNING id", params).value_or(0);
    }

    std::string quoted(std::string_view identifier) const override { return quotedWith('"', identifier); }
    std::string productName() const override { return "PostgreSQL"; }
    Driver driver() const override { return Driver::Postgres; }

    /// A table outside the search path is named with its schema.
    ColumnsByTable tables() override {
        return readTables(
            "SELECT CASE WHEN pg_table_is_visible(t.oid) THEN t.relname::text ELSE s.nspname || '.' || t.relname END, "
            "c.attname, CASE WHEN c.attgenerated = '' THEN c.atttypid::regtype::text ELSE 'generated' END "
            "FROM pg_class t JOIN pg_namespace s ON s.oid = t.relnamespace JOIN pg_attribute c ON c.attrelid = t.oid "
            "WHERE t.relkind IN ('r', 'p') AND c.attnum > 0 AND NOT c.attisdropped AND s.nspname NOT IN ('pg_catalog', "
            "'information_schema')");
    }

    std::optional<std::int64_t> lastSequenceValue(const std::string& table) override {
        return scalar("SELECT CASE WHEN has_sequence_privilege(s, 'SELECT, USAGE') THEN "
                      "pg_sequence_last_value(s::regclass) END FROM pg_get_serial_sequence(?, 'id') s",
                      {quoted(table)});
    }

private:
    using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

    bool isConnected() const override { return m_handle != nullptr; }

    void connect() override {
        const Address& where = address();
        constexpr std::array modes{"disable", "prefer", "verify-ca", "verify-full"};
        const net::Endpoint entrance = postgresEntranceTo(where);
        const std::string port = cat(entrance.port);
        const std::string authority = authorityFor(where);
        const std::array<const char*, 13> names{"host",
                                                "hostaddr",
                                                "port",
                                                "dbname",
                                                "user",
                                                "password",
                                                "sslmode",
                                                "sslrootcert",
                                                "sslcert",
                                                "sslkey",
                                                "client_encoding",
                                                "application_name"};
        const std::array<const char*, 13> values{(where.socket.empty() ? where.host : where.socket).c_str(),
                                                 entrance.host.c_str(),
                                                 port.c_str(),
                                                 where.database.c_str(),
                                                 where.user.c_str(),
                                                 where.password.c_str(),
                                                 modes.at(static_cast<std::size_t>(where.tls)),
                                                 authority.c_str(),
                                                 where.tlsCertificate.c_str(),
                                                 where.tlsKey.c_str(),
                                                 "UTF8",
                                                 "queuescope"};
        m_handle.reset(PQconnectStartParams(names.data(), values.data(), 0));
        PQsetNoticeProcessor(m_handle.get(), [](void*, const char*) {}, nullptr);
        const auto deadline = Steady::now() + connectPatience;
        for (auto state = PGRES_POLLING_WRITING; state != PGRES_POLLING_OK; state = PQconnectPoll(m_handle.get())) {
            if (state == PGRES_POLLING_FAILED || PQstatus(m_handle.get()) == CONNECTION_BAD) {
                fail(PQerrorMessage(m_handle.get()), true);
            }
            await(PQsocket(m_handle.get()), state == PGRES_POLLING_READING ? POLLIN : POLLOUT, deadline);
        }
        PQsetnonblocking(m_handle.get(), 1);
        setSkipsLocked(PQserverVersion(m_handle.get()) >= 90'500);
        std::vector<std::string> schemas = split(where.searchPath, ',');
        for (std::string& schema : schemas) {
            schema = quoted(schema);
        }
        if (!schemas.empty()) {
            perform("SET search_path TO " + join(schemas, ", "), {}, nullptr);
        }
    }

    void disconnect() override { m_handle.reset(); }

    void interrupt() override {
        if (PQstatus(m_handle.get()) != CONNECTION_OK) {
            return;
        }
        // PQcancel() waits without limit on a server that hangs.
        std::packaged_task<void()> cancel(
            [request = std::shared_ptr<PGcancel>(PQgetCancel(m_handle.get()), PQfreeCancel)] {
                std::array<char, 256> ignored{};
                PQcancel(request.get(), ignored.data(), static_cast<int>(ignored.size()));
            });
        const auto done = cancel.get_future();
        std::thread(std::move(cancel)).detach();
        done.wait_for(std::chrono::milliseconds(500));
    }

    std::int64_t perform(const std::string& statement, Params params, const RowVisitor* visit) override {
        send(statement, params);
        const auto deadline = Steady::now() + queryPatience;
        Result result(nullptr, PQclear);
        while (Result next = receive(deadline)) {
            result = result ? std::move(result) : std::move(next);
        }
        const ExecStatusType status = PQresultStatus(result.get());
        if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK) {
            const char* cause = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY);
            fail(cause ? cause : PQerrorMessage(m_handle.get()), PQstatus(m_handle.get()) != CONNECTION_OK);
        }
        for (PostgresRow row(result.get()); visit && row.next() && (*visit)(row);) {
        }
        return parseInteger(PQcmdTuples(result.get())).value_or(0);
    }

    void send(const std::string& statement, Params params) {
        std::vector<std::string> texts;
        const std::string numbered = substitute(statement, params, [&](const Param& param) -> std::string {
            if (std::holds_alternative<std::monostate>(param.value)) {
                return "NULL";
            }
            const auto* text = std::get_if<std::string_view>(&param.value);
            if (text && text->find('\0') != std::string_view::npos) {
                throw StoreError("PostgreSQL cannot store text with a NUL byte in it.");
            }
            texts.push_back(text ? std::string(*text) : cat(std::get<std::int64_t>(param.value)));
            return cat('$', texts.size());
        });
        std::vector<const char*> values(texts.size());
        std::ranges::transform(texts, values.begin(), &std::string::c_str);
        if (PQsendQueryParams(m_handle.get(), numbered.c_str(), static_cast<int>(values.size()), nullptr, values.data(),
                              nullptr, nullptr, 0) == 0) {
            fail(PQerrorMessage(m_handle.get()), true);
        }
    }

    /// Null after the last result.
    Result receive(Steady::time_point deadline) {
        PGconn* handle = m_handle.get();
        for (int unsent = PQflush(handle); PQisBusy(handle) != 0; unsent = PQflush(handle)) {
            if (unsent >= 0) {
                await(PQsocket(handle), static_cast<short>(unsent > 0 ? POLLIN | POLLOUT : POLLIN), deadline);
            }
            if (unsent < 0 || PQconsumeInput(handle) == 0) {
                fail(PQerrorMessage(handle), true);
            }
        }
        return {PQgetResult(handle), PQclear};
    }

    std::unique_ptr<PGconn, decltype(&PQfinish)> m_handle{nullptr, PQfinish};
};

} // namespace

std::unique_ptr<Connection> openPostgres(const Address& address, Access access) {
    return std::make_unique<PostgresConnection>(address, access);
}

} // namespace qs::sql
