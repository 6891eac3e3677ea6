#pragma once

#include "base/clock.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace qs {

/// A program in a process group of its own, on pipes. It is killed with this object, and when the thread that started
/// it ends. Unlike QProcess it can pass between threads, one at a time.
class ChildProcess {
public:
    struct Launch {
        /// An absolute path, and then its arguments. No shell sees them.
        std::vector<std::string> command;
        std::string folder;
        /// Becomes the child's descriptor 3.
        int extraDescriptor = -1;
    };

    struct Exit {
        bool signalled = false;
        int code = 0;

        /// "exited with status 3", "was killed by signal 9"
        std::string text() const;
    };

    /// Throws Error.
    explicit ChildProcess(const Launch& launch);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// The program that `name` means in that folder or on the PATH; empty when there is none.
    static std::string locate(const std::string& name, const std::string& folder);

    void send(std::string_view bytes);
    /// Once all that was sent has been written.
    void closeInput();
    /// Moves bytes both ways, waiting that long at most for any.
    void pump(std::chrono::milliseconds patience);
    /// Set by pump(), which has then read all that the program wrote.
    const std::optional<Exit>& exit() const { return m_exit; }
    /// A process that is dying shows this a moment before its exit.
    bool hasClosedOutput() const { return m_output[0] < 0; }
    void killGroup() const;
    int id() const { return m_pid; }

    /// What pump() has read. The caller takes from them.
    std::string output;
    std::string errors;

private:
    void writeInput();
    static bool readFrom(int& descriptor, std::string& into);
    void closeAll();

    int m_pid = 0;
    /// Both ends of the input stay open here, so that a write never raises SIGPIPE.
    std::array<int, 2> m_input{-1, -1};
    std::array<int, 2> m_output{-1, -1};
    std::array<int, 2> m_errors{-1, -1};
    std::string m_unsent;
    std::size_t m_sent = 0;
    bool m_closingInput = false;
    unsigned m_silentRounds = 0;
    unsigned m_roundsWithOutput = 0;
    std::optional<Exit> m_exit;
};

/// Drops all but the end of a program's output.
void keepTail(std::string& output);

} // namespace qs
