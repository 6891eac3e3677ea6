#include "stores/sql/server_connection.h"

#include "base/error.h"
#include "base/text.h"

#include <QScopeGuard>

#include <poll.h>

namespace qs::sql {

std::int64_t ServerConnection::execute(const std::string& statement, Params params) {
    requireWritable();
    return run(statement, params, nullptr);
}

void ServerConnection::transaction(const std::function<void()>& work) {
    execute("BEGIN", {});
    m_inTransaction = true;
    const auto leave = qScopeGuard([&] { m_inTransaction = false; });
    try {
        work();
        run("COMMIT", {}, nullptr);
    } catch (...) {
        // The server rolls back, in whatever state the error left the session.
        disconnect();
        throw;
    }
}

std::string_view ServerConnection::lockClause(bool skipLocked) const {
    if (!m_inTransaction) {
        return "";
    }
    return skipLocked && m_skipsLocked ? " FOR UPDATE SKIP LOCKED" : " FOR UPDATE";
}

short ServerConnection::await(int socket, short events, Steady::time_point deadline) {
    // Most statements end before it would be worth giving up the connection to cancel them.
    constexpr int sliceMilliseconds = 100;
    pollfd watched{socket, events, 0};
    while (poll(&watched, 1, sliceMilliseconds) <= 0) {
        if (m_stop.stop_requested()) {
            interrupt();
            disconnect();
            throw Cancelled();
        }
        if (Steady::now() > deadline) {
            interrupt();
            fail("The server does not answer", true);
        }
    }
    return watched.revents;
}

void ServerConnection::fail(std::string_view cause, bool lost) {
    cause = trimmed(cause.substr(0, cause.find('\n')));
    const std::string message = cat(m_address.text(), ": ", cause, cause.ends_with('.') ? "" : ".");
    const bool aboutTls = contains(cause, "SSL") || contains(cause, "TLS") || contains(cause, "certificate");
    if (lost) {
        disconnect();
    }
    throw StoreError(message,
                     aboutTls && m_address.tls >= Address::Tls::VerifyAuthority
                         ? "TLS was asked for, so the server must offer it with a certificate that can be verified."
                         : "");
}

std::string ServerConnection::substitute(std::string_view statement, Params params,
                                         const std::function<std::string(const Param&)>& replacement) {
    if (params.empty()) {
        return std::string(statement);
    }
    std::string text;
    auto next = params.begin();
    char quote = 0;
    for (const char character : statement) {
        if (character == '?' && quote == 0 && next != params.end()) {
            text += replacement(*next++);
            continue;
        }
        if (character == quote) {
            quote = 0;
        } else if (quote == 0 && (character == '\'' || character == '"' || character == '`')) {
            quote = character;
        }
        text += character;
    }
    return text;
}

std::string ServerConnection::quotedWith(char quote, std::string_view identifier) {
    std::string text(1, quote);
    for (const char character : identifier) {
        // A dot parts a schema from its table, as in Laravel.
        text += character == '.' ? std::string{quote, '.', quote} : std::string(character == quote ? 2 : 1, character);
    }
    return text + quote;
}

std::int64_t ServerConnection::run(const std::string& statement, Params params, const RowVisitor* visit) {
    if (m_stop.stop_requested()) {
        throw Cancelled();
    }
    if (!isConnected()) {
        if (m_inTransaction) {
            fail("The connection was lost", true);
        }
        connect();
    }
    return perform(statement, params, visit);
}

void ServerConnection::requireWritable() const {
    if (m_access == Access::Read) {
        throw StoreError(cat(m_address.text(), " is open read-only."));
    }
}

std::optional<std::int64_t> TextRow::optionalInteger(int column) const {
    return isNull(column) ? std::nullopt : std::optional(parseInteger(text(column)).value_or(0));
}

php::Value TextRow::toArray() const {
    php::Value columns = php::Value::array();
    for (int column = 0; column < columnCount(); ++column) {
        const auto number = isIntegerColumn(column) ? parseInteger(text(column)) : std::nullopt;
        columns.add(columnName(column), isNull(column) ? php::Value()
                                        : number       ? php::Value::integer(*number)
                                                       : php::Value::string(string(column)));
    }
    return columns;
}

} // namespace qs::sql
