#include "project/ssh/tunnel.h"

#include "base/error.h"
#include "base/text.h"
#include "project/ssh/askpass.h"

#include <QDir>
#include <QRandomGenerator>

namespace qs::ssh {

using namespace std::chrono_literals;

Tunnel::Tunnel(Destination destination, Prompter ask, const std::stop_token& stop)
    : m_destination(std::move(destination)), m_ask(std::move(ask)), m_program(ChildProcess::locate("ssh", "/")) {
    if (m_program.empty()) {
        throw Error("There is no ssh on this machine.", "Install OpenSSH's client.");
    }
    m_supervisor = std::jthread([this](const std::stop_token& quit) { supervise(quit); });
    std::unique_lock lock(m_mutex);
    if (!m_changed.wait(lock, stop, [&] { return m_hasLoggedIn || m_failure; })) {
        throw Cancelled();
    }
    if (!m_hasLoggedIn) {
        throw Error(m_failure->message, m_failure->advice);
    }
}

net::Endpoint Tunnel::entranceTo(const net::Endpoint& target, Entrance kind) {
    const std::scoped_lock lock(m_mutex);
    if (!m_master) {
        throw StoreError(m_failure->message,
                         m_failure->isFinal ? "Open the source again to log in." : "The tunnel is being reopened.");
    }
    const std::string host = target.host.empty() ? "localhost" : target.host;
    const std::string far = target.socket.empty() ? cat('[', host, "]:", target.port) : target.socket;
    const std::string key = cat(static_cast<int>(kind), far);
    // ssh cannot choose a free port itself, so a few are tried, below the range that the system hands out.
    for (int attempt = 0; attempt < (kind == Entrance::Port ? 8 : 1) && !m_entrances.contains(key); ++attempt) {
        const net::Endpoint near =
            kind == Entrance::Port
                ? net::Endpoint{.host = "127.0.0.1", .port = QRandomGenerator::global()->bounded(20'000, 32'000)}
                : net::Endpoint{.socket = m_folder.file(cat(m_entrances.size()))};
        if (forward(cat(near.socket.empty() ? near.text() : near.socket, ':', far))) {
            m_entrances.emplace(key, near);
        }
    }
    if (!m_entrances.contains(key)) {
        throw StoreError(cat("SSH to ", name(), ": No tunnel to ", target.text(), " can be opened."));
    }
    return m_entrances.at(key);
}

ChildProcess::Launch Tunnel::launch(const std::vector<std::string>& command, const std::string& folder) const {
    std::string line = cat("cd ", shellQuoted(folder), " && exec");
    for (const std::string& word : command) {
        line += ' ' + shellQuoted(word);
    }
    std::vector<std::string> words = clientCommand({"-T"});
    words.push_back(std::move(line));
    return {std::move(words), "/"};
}

std::string Tunnel::lastRefusal() {
    const std::scoped_lock lock(m_mutex);
    if (!m_master) {
        return {};
    }
    m_master->pump(20ms);
    return refusalIn(m_master->errors);
}

void Tunnel::supervise(const std::stop_token& stop) {
    auto pause = 0ms;
    for (bool isFirst = true; !stop.stop_requested(); isFirst = false) {
        const auto startedAt = Steady::now();
        Failure failure;
        try {
            failure = runMaster(stop, isFirst);
        } catch (const Error& error) {
            failure = {error.what(), error.advice()};
        }
        std::unique_lock lock(m_mutex);
        m_failure = failure;
        m_changed.notify_all();
        if (!m_hasLoggedIn || failure.isFinal) {
            return;
        }
        pause = Steady::now() - startedAt > 1min ? 500ms : std::clamp(pause * 2, 500ms, 15'000ms);
        m_changed.wait_for(lock, stop, pause, [] { return false; });
    }
}

Failure Tunnel::runMaster(const std::stop_token& stop, bool isFirst) {
    // ssh makes this socket once it has logged in.
    const QString control = toQString(m_folder.file("control"));
    QFile::remove(control);
    const bool mayAsk = isFirst && m_ask;
    AskpassLine line(m_folder.path());
    ChildProcess master({masterCommand(line.variables(), mayAsk), QDir::currentPath().toStdString()});
    // Each is given once: a second question means that it was wrong.
    std::map<std::string, std::string> unused = m_lastingAnswers;
    while (!QFile::exists(control)) {
        master.pump(10ms);
        if (master.exit() || stop.stop_requested()) {
            return failureIn(master.errors, name());
        }
        const auto question = line.takeQuestion();
        if (!question) {
            continue;
        }
        const Inquiry inquiry = inquiryFor(*question, name());
        const auto earlier = unused.extract(*question);
        const auto answer = mayAsk ? m_ask(inquiry, stop) : earlier ? std::optional(earlier.mapped()) : std::nullopt;
        if (!answer && inquiry.kind == Inquiry::Kind::Secret) {
            // Told that there is no answer, ssh would try an empty password.
            return {cat("SSH to ", name(), ": It asks \"", inquiry.text, "\", and got no answer."),
                    "A key in ssh-agent needs none.", true};
        }
        if (answer && isLasting(*question)) {
            m_lastingAnswers[*question] = *answer;
        }
        line.answer(inquiry.kind == Inquiry::Kind::Secret ? answer : answer ? "yes" : "no");
    }
    master.pump(0ms);
    master.errors.clear();

    std::unique_lock lock(m_mutex);
    m_master = &master;
    m_hasLoggedIn = true;
    m_changed.notify_all();
    while (!master.exit() && !stop.stop_requested()) {
        m_changed.wait_for(lock, stop, 100ms, [] { return false; });
        master.pump(0ms);
        keepTail(master.errors);
    }
    m_master = nullptr;
    m_entrances.clear();
    return *(m_failure = {.message = cat("SSH to ", name(), ": The connection was lost.")});
}

std::vector<std::string> Tunnel::masterCommand(std::vector<std::string> variables, bool mayAsk) const {
    std::vector<std::string> words = std::move(variables);
    words.insert(words.begin(), "/usr/bin/env");
    words.insert(words.end(), {m_program, "-N", "-T", "-a", "-x", "-S", m_folder.file("control")});
    // These beat the user's config: ssh must stay this program's child, and trust no key unasked.
    for (const char* option :
         {mayAsk ? "StrictHostKeyChecking=ask" : "StrictHostKeyChecking=yes", "NoHostAuthenticationForLocalhost=no",
          "UpdateHostKeys=no", "ControlMaster=yes", "ControlPersist=no", "ForkAfterAuthentication=no",
          "ClearAllForwardings=yes", "RemoteCommand=none", "StreamLocalBindUnlink=yes", "LogLevel=INFO",
          "ConnectTimeout=10", "ServerAliveInterval=5", "ServerAliveCountMax=3"}) {
        words.insert(words.end(), {"-o", option});
    }
    std::ranges::copy(m_destination.arguments(), std::back_inserter(words));
    return words;
}

std::vector<std::string> Tunnel::clientCommand(const std::vector<std::string>& options) const {
    // With no master to talk to, it would otherwise open a connection of its own.
    std::vector<std::string> words{m_program, "-F", "none", "-S", m_folder.file("control"), "-o", "ProxyCommand=false"};
    std::ranges::copy(options, std::back_inserter(words));
    std::ranges::copy(m_destination.arguments(), std::back_inserter(words));
    return words;
}

bool Tunnel::forward(const std::string& specification) const {
    ChildProcess request({clientCommand({"-O", "forward", "-L", specification}), "/"});
    for (const auto deadline = Steady::now() + net::usualPatience; !request.exit() && Steady::now() < deadline;) {
        request.pump(20ms);
    }
    return request.exit() && !request.exit()->signalled && request.exit()->code == 0;
}

} // namespace qs::ssh
