#include "monitor/queue_checks.h"

#include "actions/cache_actions.h"
#include "base/text.h"
#include "base/words.h"
#include "queue/worker_signals.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <thread>

namespace qs {
namespace {

/// Longer than the minute after which cron starts a worker, where that is how they run.
constexpr Seconds longWait = 120;
constexpr std::size_t watchedHead = 200;
constexpr Seconds arrivalQuarter = 15;

} // namespace

Steady::duration waitUntil(Steady::time_point time) {
    const auto wait = std::max(time - Steady::now(), Steady::duration::zero());
    std::this_thread::sleep_for(wait);
    return wait;
}

void QueueChecks::see(const DecodedJob& job) {
    const Job& row = job.row();
    Watch& watch = m_queues[row.queue];
    const JobState state = job.state();
    if (state == JobState::Reserved) {
        watch.runningFor.push_back(job.now() - *row.reservedAt);
    }
    // Not every back end knows since when a job waits.
    if (state == JobState::Reserved || state == JobState::Delayed || (!row.reservedAt && row.availableAt <= 0)) {
        return;
    }
    const UnixTime since =
        Moment{job.now(), m_workspace.settings().retryAfterOf(row.queue)}.claimableAt(row.reservedAt, row.availableAt);
    ++watch.due;
    watch.dueSince = std::min(watch.dueSince.value_or(since), since);
    if (watch.head.size() < watchedHead) {
        watch.head.emplace(row.id, row.attempts);
        watch.headSeenAt = Steady::now();
    }
    if (const auto quarter = static_cast<std::size_t>((job.now() - since) / arrivalQuarter);
        quarter < watch.arrivals.size()) {
        ++watch.arrivals.at(quarter);
    }
}

std::int64_t QueueChecks::takenFrom(const Watch& watch) const {
    const auto ids = std::views::keys(watch.head);
    const std::vector<Job> rows = m_workspace.requireJobs().findAll(std::vector(ids.begin(), ids.end()));
    return std::ssize(watch.head) -
           std::ranges::count_if(rows, [&](const Job& row) { return row.attempts == watch.head.at(row.id); });
}

void QueueChecks::judge(const std::string& queue, const Watch& watch) {
    using namespace std::chrono_literals;
    const UnixTime now = m_workspace.settings().now();
    const bool isDump = m_workspace.settings().fixedNow.has_value();
    const bool arrivesSteadily = std::ranges::min(watch.arrivals) > 0;
    if (!watch.runningFor.empty() && !arrivesSteadily) {
        return;
    }
    m_waited += waitUntil(watch.headSeenAt + (isDump ? 0s : 1s));
    const std::int64_t taken = isDump ? 0 : takenFrom(watch);
    const std::string backlog = cat(queue, " has ", words::count(watch.due, "ready job"), ", the oldest for ",
                                    words::span(now - *watch.dueSince));
    if (watch.runningFor.empty() && taken == 0) {
        const bool othersRun =
            std::ranges::any_of(m_queues, [](const auto& other) { return !other.second.runningFor.empty(); });
        m_problems.add("no-worker", [&] {
            return Finding{queue, cat(backlog, othersRun ? ". Other queues have jobs running." : ".")};
        });
    }
    // The most that can be said for the workers: those seen, and each running job ending right now.
    const double watched = std::max(1.0, toSeconds(Steady::now() - watch.headSeenAt));
    double out = static_cast<double>(taken) / watched;
    for (const Seconds running : watch.runningFor) {
        out += 1 / std::max(watched, static_cast<double>(running));
    }
    const std::int64_t lastMinute = std::reduce(watch.arrivals.begin(), watch.arrivals.end());
    if (arrivesSteadily && taken < std::ssize(watch.head) && static_cast<double>(lastMinute) > out * 60 * 1.2) {
        m_problems.add("backlog-growing", [&] {
            return Finding{queue,
                           cat(backlog, ". In the last minute ", words::number(lastMinute), " arrived, and at most ",
                               words::count(std::llround(out * 60), "job"), " a minute are taken.")};
        });
    }
}

Steady::duration QueueChecks::finish() {
    const auto names = std::views::keys(m_queues);
    const WorkerSignals paused = readWorkerSignals(m_workspace, {names.begin(), names.end()});
    std::vector<std::string> toResume = queuesToResume(paused);
    for (const std::string& queue : toResume) {
        m_problems.add("queue-paused", [&] {
            const auto watch = m_queues.find(queue);
            return Finding{queue,
                           queue == allQueuesName
                               ? "All queues are paused."
                               : cat(queue, " is paused, with ",
                                     words::count(watch == m_queues.end() ? 0 : watch->second.due, "ready job"), '.')};
        });
    }
    m_problems.addFix("queue-paused", resumeAction(std::move(toResume)));
    for (const auto& [queue, watch] : m_queues) {
        if (watch.dueSince && m_workspace.settings().now() - *watch.dueSince >= longWait && !paused.isPaused(queue)) {
            judge(queue, watch);
        }
    }
    return m_waited;
}

} // namespace qs
