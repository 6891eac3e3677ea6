#pragma once

#include "monitor/alert.h"
#include "monitor/diagnosis.h"
#include "monitor/snapshot.h"

/// What is news. Each rule takes the first state that it sees as known, because the window shows that on opening.
namespace qs {

/// Tells a thing that has come anew from one that comes and goes.
class RecentlySeen {
public:
    explicit RecentlySeen(Seconds memory) : m_memory(memory) {}

    /// True unless it was seen within the memory.
    bool see(const std::string& key, UnixTime time);
    void forgetOld(UnixTime now);

private:
    Seconds m_memory;
    std::map<std::string, UnixTime> m_lastSeen;
};

class WaitRule {
public:
    std::vector<Alert> look(const Snapshot& snapshot, Seconds threshold);

private:
    /// The queues that have passed the threshold, and not yet come down to half of it.
    std::optional<std::set<std::string>> m_late;
};

class ProblemRule {
public:
    std::vector<Alert> look(const Diagnosis& diagnosis, UnixTime now);

private:
    std::optional<std::set<std::string>> m_present;
    RecentlySeen m_recent{600};
};

/// Reads the failures that were added since its last look, and no others but a few at the first.
class CauseRule {
public:
    /// How far the list of failures has come.
    struct Mark {
        /// 0 where the store does not count.
        JobId lastId = 0;
        std::int64_t count = 0;

        static Mark of(const Snapshot& snapshot) { return {snapshot.lastFailureId.value_or(0), snapshot.total.failed}; }
        bool operator==(const Mark&) const = default;
    };

    explicit CauseRule(Mark start) : m_read(start) {}

    std::vector<Alert> look(Workspace& workspace, Mark mark);

private:
    Mark m_read;
    bool m_knowsPast = false;
    RecentlySeen m_recent{3600};
};

/// Follows the unfinished batches that a diagnosis has found, each by its id.
class BatchRule {
public:
    /// Looks up those that the diagnosis no longer shows as they were.
    std::vector<Alert> follow(Workspace& workspace, const Diagnosis& diagnosis);
    /// Looks up all, for when the number of unfinished batches has fallen.
    std::vector<Alert> look(Workspace& workspace);

private:
    std::vector<Alert> lookUp(Workspace& workspace,
                              const std::function<bool(const std::string&, BatchState)>& mayHaveChanged);

    std::map<std::string, BatchState> m_states;
    std::set<std::string> m_missingJobs;
};

} // namespace qs
