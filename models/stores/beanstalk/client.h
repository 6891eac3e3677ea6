#pragma once

#include "queue/workspace.h"
#include "stores/net/socket.h"

namespace qs::beanstalk {

struct Reply {
    /// "INSERTED", "NOT_FOUND"
    std::string word;
    /// The job's id, or a count.
    std::int64_t number = 0;
    std::string body;

    /// From a body of statistics; empty or 0 when it has no such line.
    std::string_view text(std::string_view name) const;
    std::int64_t figure(std::string_view name) const;
};

/// It connects on first use, and again after an error. Every call may throw StoreError.
class Client {
public:
    /// `stop` must outlive it.
    Client(net::Endpoint endpoint, Access access, const std::stop_token& stop)
        : m_endpoint(std::move(endpoint)), m_access(access), m_stop(stop) {}

    /// In one exchange. Commands lack their last CR LF.
    std::vector<Reply> readAll(const std::vector<std::string>& commands);
    std::vector<Reply> changeAll(const std::vector<std::string>& commands);
    Reply read(const std::string& command) { return readAll({command}).front(); }
    Reply change(const std::string& command) { return changeAll({command}).front(); }

private:
    net::Endpoint m_endpoint;
    Access m_access;
    const std::stop_token& m_stop;
    std::unique_ptr<net::Socket> m_socket;
};

/// "beanstalkd://host:port"
std::string locationOf(const net::Endpoint& endpoint);

bool isTubeName(std::string_view name);
/// Throws Error for a name that no tube can have, which could otherwise pass for more commands.
std::string checkedTube(const std::string& name);

} // namespace qs::beanstalk
