#pragma once

#include "queue/worker_signals.h"
#include "queue/workspace.h"

namespace qs {

/// The counts of a source at one moment.
struct Snapshot {
    UnixTime at = 0;
    /// Includes paused queues that are empty.
    CountsByQueue queues;
    QueueCounts total;
    WorkerSignals workerSignals;
    /// Empty when the source has no such table.
    std::optional<JobId> lastJobId;
    std::optional<JobId> lastFailureId;
    std::optional<std::int64_t> unfinishedBatches;
    std::optional<std::int64_t> heldLocks;
    /// False when only the locks of queued jobs can be found, and none are counted.
    bool locksAreListed = false;
    /// Goes up whenever the rows have changed, or time has changed the state of one.
    std::int64_t revision = 0;

    std::optional<Seconds> oldestWait(const QueueCounts& counts) const {
        return counts.waitingSince ? std::optional(at - *counts.waitingSince) : std::nullopt;
    }
    /// How much of the time that a read took can have been work on this many rows. The rest was waiting, for a lock
    /// or a distant server, and is no reason to read less often.
    Steady::duration workIn(Steady::duration took, std::int64_t otherRows = 0) const;
};

/// A second in all, unless counting would then take more than a thirtieth of the database's time.
/// Lists and the diagnosis take a hundredth each.
std::chrono::milliseconds pauseAfterSnapshot(Steady::duration cost);

/// Takes snapshots of one workspace, and reads the jobs again only when their counts can have changed.
class SnapshotTaker {
public:
    const Snapshot& take(Workspace& workspace);
    /// Call this when the workspace is a new one, whose change tokens are unrelated.
    void forget() { m_changeToken.reset(); }

private:
    Snapshot m_last;
    std::optional<std::int64_t> m_changeToken;
    Steady::time_point m_revisedAt;
    UnixTime m_locksCountedAt = 0;
};

} // namespace qs
