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

constexpr std::int64_t manyRows = 20'000;
constexpr std::chrono::minutes trustedFor(5);

auto figuresOf(const Snapshot& snapshot) {
    std::vector<std::pair<std::string, std::array<std::int64_t, 7>>> queues;
    for (const auto& [name, queue] : snapshot.queues) {
        if (queue.waiting() + queue.failed > 0) {
            queues.push_back({name,
                              {queue.ready, queue.delayed, queue.reserved, queue.expired, queue.failed,
                               queue.waitingSince.value_or(0), queue.changesAt}});
        }
    }
    return std::tuple(queues, snapshot.lastJobId, snapshot.lastFailureId, snapshot.unfinishedBatches);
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
        std::clamp<Steady::duration>(cost * 30, 1s - cost, 5min));
}

Steady::duration Snapshot::workIn(Steady::duration took, std::int64_t otherRows) const {
    constexpr std::chrono::microseconds mostPerRow(30);
    const std::int64_t rows =
        total.waiting() + total.failed + unfinishedBatches.value_or(0) + heldLocks.value_or(0) + otherRows;
    return std::min<Steady::duration>(took, mostPerRow * (rows + 100));
}

const Snapshot& SnapshotTaker::take(Workspace& workspace) {
    const Moment moment = workspace.moment();
    const std::int64_t token = workspace.changeToken();
    Snapshot next = m_last;
    const bool recount = token != m_changeToken || moment.now >= m_last.total.changesAt || moment.now < m_last.at;
    if (recount) {
        const auto startedAt = Steady::now();
        next.queues.clear();
        next.lastJobId = countInto(workspace.jobs(), moment, next.queues);
        next.lastFailureId = countInto(workspace.failures(), moment, next.queues);
        next.unfinishedBatches =
            workspace.batches() ? std::optional(workspace.batches()->countUnfinished()) : std::nullopt;
        next.total = sumOf(next.queues);
        // A server cannot say that nothing was written. Where reading is dear, the same figures have to say it.
        const bool dear = next.total.waiting() + next.total.failed > manyRows;
        if (!dear || !m_changeToken || figuresOf(next) != figuresOf(m_last) || startedAt - m_revisedAt > trustedFor) {
            ++next.revision;
            m_revisedAt = startedAt;
        }
    }
    // A timed pause can end with no write, and a cache outside the database changes unseen.
    if (recount || next.workerSignals != WorkerSignals() || !workspace.settings().cacheIsInDatabase) {
        const auto names = std::views::keys(next.queues);
        next.workerSignals = readWorkerSignals(workspace, {names.begin(), names.end()});
    }
    for (const std::string& queue : next.workerSignals.pausedQueues) {
        next.queues.try_emplace(queue);
    }
    // Locks expire with no write. Many of them are counted less often for that alone.
    if (recount || !workspace.settings().cacheIsInDatabase ||
        std::abs(moment.now - m_locksCountedAt) >= std::min<Seconds>(10, next.heldLocks.value_or(0) / 500)) {
        next.heldLocks = workspace.locks() ? std::optional(workspace.locks()->countHeld(moment.now)) : std::nullopt;
        m_locksCountedAt = moment.now;
    }
    next.locksAreListed = workspace.locks() && workspace.locks()->canList();
    next.at = moment.now;
    m_changeToken = token;
    return m_last = std::move(next);
}

} // namespace qs
