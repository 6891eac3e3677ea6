#pragma once

#include "stores/sql/drivers.h"

namespace qs::sql {

/// What the drivers of database servers share: connecting again, transactions, and waiting that can be cancelled.
class ServerConnection : public Connection {
public:
    void query(const std::string& statement, Params params, const RowVisitor& visit) final {
        run(statement, params, &visit);
    }
    std::int64_t execute(const std::string& statement, Params params) final;
    void transaction(const std::function<void()>& work) final;

    bool isServer() const final { return true; }
    std::string_view lockClause(bool skipLocked) const final;
    bool hasIndexOn(const std::string& /*table*/, std::string_view /*column*/) final { return true; }
    /// A server cannot say cheaply whether anything has changed, so this assumes it has, ten times a second.
    std::int64_t changeToken() final { return Steady::now().time_since_epoch() / std::chrono::milliseconds(100); }
    void cancelOn(std::stop_token stop) final { m_stop = std::move(stop); }

protected:
    static constexpr std::chrono::seconds connectPatience{5};
    static constexpr std::chrono::seconds queryPatience{120};

    ServerConnection(Address address, Access access) : m_address(std::move(address)), m_access(access) {}

    const Address& address() const { return m_address; }
    void setSkipsLocked(bool supported) { m_skipsLocked = supported; }

    virtual bool isConnected() const = 0;
    virtual void connect() = 0;
    virtual void disconnect() = 0;
    /// Asks the server to drop the statement that it is running for us.
    virtual void interrupt() = 0;
    /// Has the whole result before it visits a row, so a visitor may query too. Returns the number of rows changed.
    virtual std::int64_t perform(const std::string& statement, Params params, const RowVisitor* visit) = 0;

    /// Waits until the socket is ready, and returns poll()'s events. When cancelled or overdue it disconnects and
    /// throws.
    short await(int socket, short events, Steady::time_point deadline);
    /// With the database's name in front. `lost` disconnects first.
    [[noreturn]] void fail(std::string_view cause, bool lost);
    /// Replaces each ? outside quotes by what `replacement` gives for the next parameter.
    static std::string substitute(std::string_view statement, Params params,
                                  const std::function<std::string(const Param&)>& replacement);
    static std::string quotedWith(char quote, std::string_view identifier);

    std::int64_t run(const std::string& statement, Params params, const RowVisitor* visit);
    void requireWritable() const;

private:
    Address m_address;
    Access m_access;
    std::stop_token m_stop;
    bool m_inTransaction = false;
    bool m_skipsLocked = false;
};

/// A row whose fields are text.
class TextRow : public Row {
public:
    std::optional<std::int64_t> optionalInteger(int column) const final;
    php::Value toArray() const final;

protected:
    virtual int columnCount() const = 0;
    virtual std::string columnName(int column) const = 0;
    virtual bool isNull(int column) const = 0;
    virtual bool isIntegerColumn(int column) const = 0;
};

} // namespace qs::sql
