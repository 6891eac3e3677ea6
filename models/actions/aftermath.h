#pragma once

#include "actions/change.h"
#include "queue/lock_links.h"

namespace qs {

/// What else must change when jobs are deleted, and what will then never happen.
class Aftermath {
public:
    /// Looks for the unique locks of those jobs, which can take a survey of the queue.
    Aftermath(Workspace& workspace, JobKind kind, std::span<const JobId> ids, bool preview);

    /// The locks to free and the batches to settle, now that these rows have gone.
    Change plan(const std::vector<Job>& rows);
    std::vector<std::string> warnings() const;

private:
    /// Locks that are freed with the last of their jobs.
    struct LockGroup {
        std::vector<Lock> locks;
        std::size_t jobsLeft = 0;
    };

    void findLocks(std::span<const JobId> ids);
    void askForLocks(const std::map<std::string, Lock>& byName, const std::vector<JobId>& ids);
    void addGroup(std::vector<Lock> locks, std::span<const JobId> jobs);
    void settle(const std::string& batchId, std::int64_t jobs, const std::set<std::string>& uuids, Change& change);
    void noteChain(const Payload& payload);

    Workspace& m_workspace;
    JobKind m_kind;
    bool m_preview;
    std::vector<LockGroup> m_groups;
    std::multimap<JobId, std::size_t> m_groupsByJob;
    /// As this action has left them. A preview goes on from these, since it writes nothing.
    std::map<std::string, Batch> m_batches;
    std::int64_t m_freedLocks = 0;
    std::int64_t m_uncertainJobs = 0;
    std::int64_t m_batchMembers = 0;
    std::int64_t m_unreadable = 0;
    std::map<std::string, std::int64_t> m_links;
    std::vector<std::string> m_lostCallbacks;
};

/// Releases the change's locks, and alters or removes its batches.
void applyEffects(Workspace& workspace, const Change& change);

/// "The then and finally callbacks of "Export" will not run."; empty when none that is due is passed over.
std::string callbacksPassedOver(const Batch& before, const Batch& after);

} // namespace qs
