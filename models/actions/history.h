#pragma once

#include "actions/change_log.h"
#include "queue/workspace.h"

namespace qs {

struct HistoryEntry {
    enum class State { Running, Interrupted, Done, Undone };

    /// A number that goes up.
    std::string id;
    UnixTime at = 0;
    /// The command's name.
    std::string action;
    /// "Deleted 3 jobs". It holds no argument of any job.
    std::string summary;
    /// The classes of the jobs, most frequent first.
    std::string detail;
    std::int64_t done = 0;
    std::int64_t skipped = 0;
    State state = State::Running;
    /// Its changes are on file.
    bool saved = false;
    /// What it acted on: "failed job", "failed jobs".
    std::string noun;
    std::string plural;

    bool isUndoable() const { return saved && state != State::Undone && state != State::Running; }
    std::string stateText() const;
    std::string searchText() const;
};

std::string_view nameOf(HistoryEntry::State state);

/// The actions on one source, kept on this machine. Its calls may throw Error.
class History {
public:
    static constexpr int keptDays = 30;

    explicit History(const Source& source);

    /// Newest first. This and unsettled() also remove what is past the retention, of every source.
    std::vector<HistoryEntry> entries(std::size_t limit) const;
    /// With no id, the newest that can be undone. Throws when there is none.
    HistoryEntry entryToUndo(const std::string& id) const;
    std::int64_t savedBytes() const;
    /// Leaves actions that are running or not yet tidied up. Returns the number of entries removed.
    std::int64_t empty() const;

    std::unique_ptr<ChangeLog> begin(HistoryEntry& entry) const;
    /// The changes are dropped unless the entry says that they are saved, or its last step is still open.
    void end(const HistoryEntry& entry, const ChangeLog& log) const;
    /// For an action that changed nothing.
    void drop(const HistoryEntry& entry) const;
    /// For something that is done in one step and cannot be undone. It never throws.
    void note(std::string action, std::string summary, std::int64_t done) const;

    /// Null while another process has them.
    std::unique_ptr<ChangeLog> changesOf(const HistoryEntry& entry) const;
    /// Those that were killed, or lost their database, in the middle of a step.
    std::vector<HistoryEntry> unsettled() const;
    void update(const HistoryEntry& entry) const;

private:
    std::string pathOf(const std::string& id, std::string_view extension) const;
    std::vector<std::string> idsWith(std::string_view extension) const;
    std::optional<HistoryEntry> read(const std::string& id) const;

    std::string m_stem;
};

} // namespace qs
