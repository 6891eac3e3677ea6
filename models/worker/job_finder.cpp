#include "worker/job_finder.h"

#include "base/text.h"

#include <algorithm>

namespace qs {

using namespace std::chrono_literals;

constexpr std::string_view unreadableRefusal = "The payload cannot be read.";

JobFinder::JobFinder(Runner& runner, const Journal& journal, const std::vector<std::string>& queues)
    : m_runner(runner), m_journal(journal) {
    for (const std::string& name : queues) {
        const auto queue = name == everyQueue ? std::nullopt : std::optional(name);
        if (std::ranges::find(m_lanes, queue, &Lane::queue) == m_lanes.end()) {
            m_lanes.push_back({.queue = queue});
        }
    }
}

JobFinder::Found JobFinder::find(Workspace& workspace, const WorkerSignals& workerSignals, const Room& room,
                                 std::size_t limit) {
    // These keep the transaction short, and the claimed payloads small.
    constexpr std::size_t mostWaiting = 2000;
    constexpr std::size_t mostBytes = 8'000'000;
    ++m_turn;
    Found found;
    Room::Backlog ahead;
    std::size_t bytes = 0;
    auto uncounted = room.waiting.begin();
    walk(workspace, workerSignals, [&](std::size_t lane, std::unique_ptr<Task>& task) {
        for (; uncounted != room.waiting.end() && uncounted->first <= lane; ++uncounted) {
            ahead.jobs += uncounted->second.jobs;
            ahead.time += uncounted->second.time;
        }
        const auto known = m_runTimes.find(task->job().payload().handlerName());
        const Steady::duration expected =
            known == m_runTimes.end() ? lookAhead : std::min<Steady::duration>(known->second, lookAhead);
        const bool startsSoon = !task->needsFreeRunner() && ahead.jobs < mostWaiting && bytes < mostBytes &&
                                ahead.time + expected < lookAhead * static_cast<int>(room.quick);
        if (found.jobs.size() >= limit || (ahead.jobs >= room.idle && !startsSoon)) {
            found.blockedLane = lane;
            return false;
        }
        ++ahead.jobs;
        ahead.time += expected;
        bytes += task->job().row().payload.size();
        std::size_t followerLane = noLane;
        for (const std::string& queue : task->followerQueues()) {
            followerLane = std::min(followerLane, laneOf(queue));
        }
        const Job& reserved = task->job().row();
        const Claim claim{reserved.id, reserved.attempts, *reserved.reservedAt};
        found.jobs.emplace_back(new Attempt{std::move(task), claim, lane, followerLane, expected});
        return true;
    });
    return found;
}

bool JobFinder::seesWork(Workspace& workspace, const WorkerSignals& workerSignals) {
    bool seen = false;
    walk(workspace, workerSignals, [&](std::size_t, std::unique_ptr<Task>&) {
        seen = true;
        return false;
    });
    return seen;
}

void JobFinder::rewind() {
    for (Lane& lane : m_lanes) {
        lane.cursors.clear();
    }
    ++m_pass;
    m_passStartedAt = Steady::now();
    m_rowsPassedOver = 0;
    m_exhausted = false;
}

void JobFinder::rewindIfCheap() {
    // Passing over a row takes well under a microsecond, so this keeps it to a few percent of the time.
    if (Steady::now() - m_passStartedAt >= std::max<std::int64_t>(0, m_rowsPassedOver - 1000) * 10us) {
        rewind();
    }
}

void JobFinder::learn(const Attempt& finished) {
    Steady::duration& usual =
        m_runTimes.try_emplace(finished.task->job().payload().handlerName(), finished.took).first->second;
    usual += (finished.took - usual) / 8;
}

void JobFinder::walk(Workspace& workspace, const WorkerSignals& workerSignals, const Taker& take) {
    const Moment moment = workspace.moment();
    JobStore& jobs = workspace.requireJobs();
    std::optional<Steady::time_point> deadline;
    m_exhausted = false;
    for (std::size_t index = 0; index < m_lanes.size(); ++index) {
        for (const std::optional<std::string>& queue : queuesOf(index, jobs.broker(), workerSignals)) {
            JobId& cursor = m_lanes[index].cursors[queue];
            bool stopped = false;
            jobs.offer(queue, cursor, moment, [&](const Candidate& candidate) {
                const auto now = Steady::now();
                deadline = deadline.value_or(now + 20ms);
                const bool claimable =
                    laneOf(candidate.queue) == index && !workerSignals.isPaused(candidate.queue) && candidate.claimable;
                stopped = now > deadline || (claimable && !examine(workspace, index, candidate, moment.now, take));
                if (!stopped) {
                    cursor = candidate.id;
                    m_rowsPassedOver += claimable ? 0 : 1;
                }
                return !stopped;
            });
            declineRefused(jobs.broker());
            if (stopped) {
                return;
            }
        }
        forgetVanishedRefusals(m_lanes[index]);
    }
    m_exhausted = true;
}

std::vector<std::optional<std::string>> JobFinder::queuesOf(std::size_t laneIndex, Broker* broker,
                                                            const WorkerSignals& workerSignals) {
    const std::optional<std::string>& named = m_lanes[laneIndex].queue;
    if (!broker) {
        return {named};
    }
    std::vector<std::optional<std::string>> queues;
    std::ranges::copy_if(
        named ? std::vector{*named} : broker->queuesToWork(), std::back_inserter(queues),
        [&](const std::string& queue) { return laneOf(queue) == laneIndex && !workerSignals.isPaused(queue); });
    // Nothing orders the jobs of different queues, so the queues take turns.
    if (queues.size() > 1) {
        std::ranges::rotate(queues, queues.begin() + static_cast<std::ptrdiff_t>(m_turn % queues.size()));
    }
    return queues;
}

void JobFinder::declineRefused(Broker* broker) {
    for (const auto& [id, reason] : std::exchange(m_justRefused, {})) {
        // No worker can run what cannot be read, so that is left to the queue's dead-letter policy.
        m_costlyRefusal = reason == unreadableRefusal ? m_costlyRefusal : reason;
        broker->decline(id, reason != unreadableRefusal);
    }
}

std::size_t JobFinder::laneOf(std::string_view queue) const {
    auto lane = std::ranges::find_if(m_lanes, [&](const Lane& other) { return other.queue == queue; });
    if (lane == m_lanes.end()) {
        lane = std::ranges::find_if(m_lanes, [](const Lane& other) { return !other.queue; });
    }
    return lane == m_lanes.end() ? noLane : static_cast<std::size_t>(lane - m_lanes.begin());
}

bool JobFinder::examine(Workspace& workspace, std::size_t laneIndex, const Candidate& candidate, UnixTime now,
                        const Taker& take) {
    const Broker* broker = workspace.requireJobs().broker();
    const bool received = broker && broker->mustReceive();
    // When the clock jumps ahead, our own reservations look expired until they are renewed.
    if (!received && m_journal.holds(candidate.id)) {
        return true;
    }
    auto& refusals = m_lanes[laneIndex].refusals;
    auto refused = refusals.find(candidate.id);
    if (refused == refusals.end()) {
        auto row = candidate.load();
        if (!row) {
            return true;
        }
        Runner::Offer offer = offerFor(workspace, std::move(*row), now);
        if (offer.task) {
            return take(laneIndex, offer.task);
        }
        refused = refusals.emplace(candidate.id, Refusal{m_leftAlone.try_emplace(offer.refusal, 0).first, 0}).first;
        ++refused->second.reason->second;
    }
    refused->second.seenInPass = m_pass;
    if (received) {
        m_justRefused.emplace_back(candidate.id, refused->second.reason->first);
    }
    ++m_rowsPassedOver;
    return true;
}

Runner::Offer JobFinder::offerFor(Workspace& workspace, Job row, UnixTime now) {
    if (const std::int64_t most = workspace.requireJobs().mostAttempts(); row.attempts >= most) {
        return {.refusal = cat("Its attempts column is full at ", most, ", so no worker can reserve it.")};
    }
    ++row.attempts;
    row.reservedAt = now;
    DecodedJob job(std::move(row), workspace.settings(), now);
    if (job.payload().envelope.isNull()) {
        return {.refusal = std::string(unreadableRefusal)};
    }
    return m_runner.consider(workspace, std::move(job));
}

void JobFinder::forgetVanishedRefusals(Lane& lane) {
    if (std::exchange(lane.sweptInPass, m_pass) == m_pass) {
        return;
    }
    std::erase_if(lane.refusals, [&](const auto& item) {
        const Refusal& refusal = item.second;
        if (refusal.seenInPass != m_pass && --refusal.reason->second == 0) {
            m_leftAlone.erase(refusal.reason);
        }
        return refusal.seenInPass != m_pass;
    });
}

} // namespace qs
