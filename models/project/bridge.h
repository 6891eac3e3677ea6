#pragma once

#include "base/child_process.h"
#include "php/value.h"

#include <memory>
#include <stop_token>

namespace qs {

namespace ssh {
class Tunnel;
}

/// How to run PHP in a project: `php`, or such as `docker compose exec -T app php`.
struct PhpCommand {
    std::string folder;
    /// The program's absolute path, and its arguments.
    std::vector<std::string> words;
    /// Set when the folder and the program are on a server.
    std::shared_ptr<ssh::Tunnel> tunnel;
};

/// A PHP process of the project that runs the scripts in resources/bridge. They reach it on its standard input, so
/// nothing is added to the project and nothing has to be shared with a container.
class Bridge {
public:
    /// `orders` has "mode", which is "describe", "answer" or "work", and what that mode needs. Throws Error.
    Bridge(const PhpCommand& command, php::Value orders);

    void send(std::string_view bytes) { m_process.send(bytes); }
    /// The next message, if one comes within that time.
    std::optional<php::Value> receive(std::chrono::milliseconds patience);
    /// It has exited, and every message has been received.
    bool hasEnded() const { return m_ended; }
    bool isSilenced() const { return m_process.hasClosedOutput(); }
    /// PHP runs behind another command, so killing that may not end it.
    bool isWrapped() const { return m_wrapped; }
    /// PHP's fatal error, or else how the process ended.
    std::string causeOfEnd() const;
    /// What the application has printed since the last call.
    std::string takeOutput();
    /// Asks it to leave, which lets Laravel's listeners and destructors run.
    void dismiss() { m_process.closeInput(); }

private:
    std::optional<php::Value> nextMessage();

    std::string m_token;
    ChildProcess m_process;
    std::string m_printed;
    std::string m_fatalError;
    bool m_ended = false;
    bool m_wrapped = false;
};

/// How long an application may take to boot.
constexpr std::chrono::seconds bootPatience(60);

/// The next message. Throws Cancelled, or an Error with the application's own when none comes.
php::Value awaitMessage(Bridge& bridge, const std::stop_token& stop);

/// Throws an Error with what the application said as it failed.
[[noreturn]] void failToBoot(Bridge& bridge);

} // namespace qs
