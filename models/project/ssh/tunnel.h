#pragma once

#include "base/child_process.h"
#include "project/ssh/destination.h"
#include "project/ssh/messages.h"
#include "project/ssh/socket_folder.h"
#include "stores/net/route.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace qs::ssh {

/// One login through the system's ssh, which all forwardings and commands share. It logs in again when the connection
/// is lost, and ends with this object or with the program.
class Tunnel final : public net::Route {
public:
    /// Returns once logged in. Only this first login asks the user, if there is one to `ask`. Throws Error.
    Tunnel(Destination destination, Prompter ask, const std::stop_token& stop);

    std::string name() const override { return m_destination.text(); }
    net::Endpoint entranceTo(const net::Endpoint& target, Entrance kind) override;

    /// What runs a command in a folder of the server.
    ChildProcess::Launch launch(const std::vector<std::string>& command, const std::string& folder) const;
    /// Why the server last failed to pass a connection on; empty when it never has.
    std::string lastRefusal();

private:
    void supervise(const std::stop_token& stop);
    /// Logs in, and stays until the connection has ended.
    Failure runMaster(const std::stop_token& stop, bool isFirst);
    std::vector<std::string> masterCommand(std::vector<std::string> variables, bool mayAsk) const;
    /// ssh as a client of the running one.
    std::vector<std::string> clientCommand(const std::vector<std::string>& options) const;
    bool forward(const std::string& specification) const;

    Destination m_destination;
    Prompter m_ask;
    std::string m_program;
    SocketFolder m_folder;
    /// By question, for logging in again.
    std::map<std::string, std::string> m_lastingAnswers;

    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    /// Set while logged in.
    ChildProcess* m_master = nullptr;
    bool m_hasLoggedIn = false;
    std::optional<Failure> m_failure;
    std::map<std::string, net::Endpoint> m_entrances;
    std::jthread m_supervisor;
};

} // namespace qs::ssh
