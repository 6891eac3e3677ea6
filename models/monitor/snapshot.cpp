#include "monitor/snapshot.h"

#include <algorithm>
#include <ranges>

namespace qs {
namespace {

QueueCounts sumOf(const CountsByQueue& queues) {
    QueueCounts total;
    for (const auto& [name, queue] : queues) {
        total.ready += queue.ready;
        total.delayed += queue.delayed;
        total.reserved += queue.reserved;
        total.expired += queue.expired;
        total.failed += queue.failed;
        total.changesAt = std::min(total.changesAt, queue.changesAt);
        if (queue.waitingSince && (!total.waitingSince || queue.waitingSince < total.waitingSince)) {
            total.waitingSince = queue.waitingSince;
        }
    }
    return total;
}

std::optional<JobId> countInto(JobList* list, const Moment& moment, CountsByQueue& queues) {
    if (!list) {
        return std::nullopt;
    }
    const JobId lastId = list->lastId();
    list->count(moment, queues);
    return lastId;
}

} // namespace

std::chrono::milliseconds pauseAfterSnapshot(Steady::duration cost) {
    using namespace std::chrono_literals;
    return std::chrono::duration_cast<std::chrono::milliseconds>(
        std::clamp<Steady::duration>(cost * 4, 1s - cost, 15s));
}

const Snapshot& SnapshotTaker::take(Workspace& workspace) {
    const Moment moment = workspace.moment();
    const std::int64_t token = workspace.changeToken();
    Snapshot next = m_last;
    const bool recount = token != m_changeToken || moment.now >= m_last.total.changesAt || moment.now < m_last.at;
    if (recount) {
        next.queues.clear();
        next.lastJobId = countInto(workspace.jobs(), moment, next.queues);
        next.lastFailureId = countInto(workspace.failures(), moment, next.queues);
        next.unfinishedBatches =
            workspace.batches() ? std::optional(workspace.batches()->countUnfinished()) : std::nullopt;
        next.total = sumOf(next.queues);
        ++next.revision;
    }
    // A timed pause can end with no write, and a cache outside the database changes unseen.
    if (recount || next.workerSignals != WorkerSignals() || !workspace.settings().cacheIsInDatabase) {
        const auto names = std::views::keys(next.queues);
        next.workerSignals = readWorkerSignals(workspace, {names.begin(), names.end()});
    }
    for (const std::string& queue : next.workerSignals.pausedQueues) {
        next.queues.try_emplace(queue);
    }
    next.heldLocks = workspace.locks() ? std::optional(workspace.locks()->countHeld(moment.now)) : std::nullopt;
    next.locksAreListed = workspace.locks() && workspace.locks()->canList();
    next.at = moment.now;
    m_changeToken = token;
    return m_last = std::move(next);
}

} // namespace qs
