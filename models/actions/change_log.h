#pragma once

#include "actions/change.h"

#include <QFile>

#include <memory>

namespace qs {

/// The changes of one action, in a file that one process has at a time. A change reaches the disk before its
/// transaction commits, and is marked afterwards.
class ChangeLog {
public:
    /// The values are stored.
    enum class State : std::uint8_t {
        /// Whether its transaction committed is not known.
        Open = 1,
        Committed = 2,
        Abandoned = 3,
        /// Its jobs are gone, but workers may have run them.
        Doubtful = 4,
        Undoing = 5,
        Undone = 6,
    };

    /// Null while another process has the file. Throws Error.
    static std::unique_ptr<ChangeLog> open(const std::string& path, bool create);

    /// Starts a step, or adds to the one that is open. Throws Error when the disk does not take it.
    void save(const Change& change);
    void mark(std::size_t step, State state);
    bool hasOpenStep() const { return !m_steps.empty() && m_steps.back().state == State::Open; }

    std::size_t size() const { return m_steps.size(); }
    State stateOf(std::size_t step) const { return m_steps.at(step).state; }
    Change read(std::size_t step);

private:
    struct Step {
        State state = State::Open;
        /// The offset and the length of each of its changes.
        std::vector<std::pair<qint64, qint64>> parts;
    };

    explicit ChangeLog(const std::string& path);
    void index();
    void append(State state, std::size_t step, std::string_view body);

    QFile m_file;
    std::vector<Step> m_steps;
};

} // namespace qs
