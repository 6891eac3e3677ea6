#include "base/child_process.h"

#include "base/error.h"
#include "base/os.h"
#include "base/text.h"

#include <QDir>
#include <QStandardPaths>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <system_error>
#include <thread>

namespace qs {
namespace {

void closeDescriptor(int& descriptor) {
    if (descriptor >= 0) {
        close(descriptor);
        descriptor = -1;
    }
}

/// posix_spawn() cannot ask for a signal at the parent's death. Returns minus errno on failure.
[[gnu::noinline]] int spawnChild(char* const* arguments, const char* folder, const std::array<int, 4>& descriptors) {
    volatile int failure = 0;
    const pid_t child = vfork(); // NOLINT(bugprone-unsafe-functions): posix_spawn() does the same inside.
    if (child == 0) {
        // Its own session keeps Ctrl+C from it, and makes a group that can be ended as one.
        setsid();
        os::dieWithParent();
        std::signal(SIGPIPE, SIG_DFL);
        for (int target = 0; target < 4 && descriptors[static_cast<std::size_t>(target)] >= 0; ++target) {
            dup2(descriptors[static_cast<std::size_t>(target)], target);
            fcntl(target, F_SETFD, 0);
        }
        if (chdir(folder) == 0) {
            execv(arguments[0], arguments);
        }
        failure = errno;
        _exit(127);
    }
    if (child > 0 && failure != 0) {
        waitpid(child, nullptr, 0);
        return -failure;
    }
    return child > 0 ? child : -errno;
}

} // namespace

std::string ChildProcess::Exit::text() const {
    return cat(signalled ? "was killed by signal " : "exited with status ", code);
}

ChildProcess::ChildProcess(const Launch& launch) {
    std::vector<std::string> words = launch.command;
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    const bool piped = pipe2(m_input.data(), O_CLOEXEC) == 0 && pipe2(m_output.data(), O_CLOEXEC) == 0 &&
                       pipe2(m_errors.data(), O_CLOEXEC) == 0;
    m_pid = piped ? spawnChild(arguments.data(), launch.folder.c_str(),
                               {m_input[0], m_output[1], m_errors[1], launch.extraDescriptor})
                  : -errno;
    if (m_pid < 0) {
        closeAll();
        throw Error(cat(words.front(), " did not start: ", std::generic_category().message(-m_pid), '.'));
    }
    closeDescriptor(m_output[1]);
    closeDescriptor(m_errors[1]);
    for (const int descriptor : {m_input[1], m_output[0], m_errors[0]}) {
        fcntl(descriptor, F_SETFL, O_NONBLOCK);
    }
}

ChildProcess::~ChildProcess() {
    if (!m_exit) {
        killGroup();
        waitpid(m_pid, nullptr, 0);
    }
    closeAll();
}

std::string ChildProcess::locate(const std::string& name, const std::string& folder) {
    return QStandardPaths::findExecutable(
               contains(name, "/") ? QDir(toQString(folder)).absoluteFilePath(toQString(name)) : toQString(name))
        .toStdString();
}

void ChildProcess::send(std::string_view bytes) {
    m_unsent += bytes;
    writeInput();
}

void ChildProcess::closeInput() {
    m_closingInput = true;
    writeInput();
}

void ChildProcess::pump(std::chrono::milliseconds patience) {
    if (m_exit) {
        return;
    }
    std::array<pollfd, 3> watched{
        {{m_output[0], POLLIN, 0}, {m_errors[0], POLLIN, 0}, {m_unsent.empty() ? -1 : m_input[1], POLLOUT, 0}}};
    // With its output closed it is about to exit, or has only closed that.
    const bool silent = m_output[0] < 0 && m_errors[0] < 0;
    if (silent) {
        std::this_thread::sleep_for(m_silentRounds++ < 100 ? std::chrono::microseconds(50)
                                                           : std::min(patience, std::chrono::milliseconds(5)));
    }
    poll(watched.data(), watched.size(), silent ? 0 : static_cast<int>(patience.count()));
    const bool spoke = watched[0].revents != 0 && readFrom(m_output[0], output);
    if (watched[1].revents != 0) {
        readFrom(m_errors[0], errors);
    }
    writeInput();
    // A child of its own may keep the pipes open, or keep writing, after it has gone.
    int status = 0;
    if ((!spoke || ++m_roundsWithOutput % 64 == 0) && waitpid(m_pid, &status, WNOHANG) == m_pid) {
        for (int round = 0; round < 64 && (readFrom(m_output[0], output) || readFrom(m_errors[0], errors)); ++round) {
        }
        m_exit = {WIFSIGNALED(status), WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)};
    }
}

void ChildProcess::killGroup() const {
    if (!m_exit) {
        kill(-m_pid, SIGKILL);
    }
}

void ChildProcess::writeInput() {
    if (!m_unsent.empty()) {
        m_sent += static_cast<std::size_t>(
            std::max<ssize_t>(0, write(m_input[1], m_unsent.data() + m_sent, m_unsent.size() - m_sent)));
    }
    if (m_sent == m_unsent.size()) {
        m_unsent.clear();
        m_sent = 0;
        if (m_closingInput) {
            closeDescriptor(m_input[1]);
        }
    }
}

bool ChildProcess::readFrom(int& descriptor, std::string& into) {
    thread_local std::array<char, 65'536> buffer;
    const ssize_t length = descriptor < 0 ? -1 : read(descriptor, buffer.data(), buffer.size());
    if (length == 0) {
        closeDescriptor(descriptor);
    }
    into.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(0, length)));
    return length > 0;
}

void ChildProcess::closeAll() {
    for (auto* ends : {&m_input, &m_output, &m_errors}) {
        std::ranges::for_each(*ends, closeDescriptor);
    }
}

void keepTail(std::string& output) {
    constexpr std::size_t keptBytes = 16'000;
    output.erase(0, output.size() - std::min(output.size(), keptBytes));
}

} // namespace qs
