#pragma once

#include "queue/decoded_job.h"
#include "queue/workspace.h"

#include <unordered_map>

namespace qs {

/// A lock, and the jobs that it concerns.
struct LinkedLock {
    Lock lock;
    LockSubject subject;
    std::optional<JobId> holder;
    /// The other jobs with its key. An overlap lock sends these back.
    std::vector<JobId> waiters;
    /// Jobs that could hold it, under an id that only PHP can work out.
    std::shared_ptr<const std::vector<JobId>> possibleHolders;
    /// Why it has no holder and is still not called an orphan.
    std::string unknown;

    /// "job 12", "orphan" or "unknown"
    std::string holderText() const;
    /// What it does to other jobs: in a few words, and in a few sentences.
    std::string effect(UnixTime now) const;
    std::string explanation(UnixTime now) const;
};

/// All locks; or, in a store that cannot be listed, those that the first jobs of the queue may have.
std::vector<Lock> readLocks(Workspace& workspace);

/// Links locks to the waiting jobs that it is shown. A lock's id is whatever the job's code makes of its arguments, so
/// the linker learns for each class which argument that is.
class LockLinker {
public:
    LockLinker(const Settings& settings, std::vector<Lock> locks);

    bool needsJobs() const { return !m_byName.empty(); }
    void see(const DecodedJob& job);
    /// `unseenJobs` is why not every job has been shown.
    std::vector<LinkedLock> finish(const std::string& unseenJobs);

private:
    struct Sighting {
        JobId job;
        JobState state;
        std::size_t lock;
        /// The argument that gave the lock's id; empty when the payload states the lock itself.
        std::string path;
    };

    /// The locks of one kind whose keys start with one class's name. The shared overlap locks are a family too.
    struct Family {
        LockKind kind = LockKind::Other;
        std::unordered_multimap<std::string, std::size_t> locksById;
        std::vector<Sighting> sightings;
        /// Jobs that could hold a lock of this family, and whose own key is not stated.
        std::vector<JobId> candidates;
        bool hasUnreadable = false;
        /// For each argument, the locks whose id it has given.
        std::map<std::string, std::set<std::size_t>> locksByPath;
    };

    const std::vector<Family*>& familiesOf(const std::string& className, const std::string& displayName);
    Family* familyNamed(LockKind kind, const std::string& name, const std::string& className);
    void seeIn(Family& family, const DecodedJob& job);
    void resolve(Family& family, std::vector<std::vector<Sighting>>& byLock);
    void assign(LinkedLock& linked, std::vector<Sighting> sightings) const;

    const Settings& m_settings;
    std::vector<LinkedLock> m_locks;
    /// By the key without the cache's prefix.
    std::map<std::string, std::size_t> m_byName;
    std::map<std::pair<LockKind, std::string>, Family> m_families;
    Family m_shared{.kind = LockKind::Overlap};
    std::unordered_map<std::string, std::vector<Family*>> m_familiesByJob;
};

/// One survey of the queue. An orphan here may only be a job that is being dispatched or is just finishing.
std::vector<LinkedLock> linkLocks(Workspace& workspace, std::vector<Lock> locks);

} // namespace qs
