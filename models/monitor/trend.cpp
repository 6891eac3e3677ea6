#include "monitor/trend.h"

#include <algorithm>
#include <cmath>

namespace qs {

void Trend::add(const Snapshot& snapshot, double time) {
    // Over a shorter time, one job would look like a spike.
    constexpr double shortestStep = 0.5;
    constexpr std::size_t keptDepths = 60;
    if (m_latest && time - m_latest->time < shortestStep) {
        return;
    }
    Point point{.time = time, .counts = snapshot.total};
    const JobId lastJobId = snapshot.lastJobId.value_or(0);
    const JobId lastFailureId = snapshot.lastFailureId.value_or(0);
    if (m_latest) {
        const Point& before = *m_latest;
        const auto perSecond = [&](std::int64_t amount) {
            return static_cast<double>(std::max<std::int64_t>(0, amount)) / (time - before.time);
        };
        // Redis and SQS do not count the jobs that are added, so there only the net change shows.
        const std::int64_t added =
            std::max({std::int64_t{0}, lastJobId - m_lastJobId, point.counts.waiting() - before.counts.waiting()});
        point.jobsIn = perSecond(added);
        point.jobsOut = perSecond(added + before.counts.waiting() - point.counts.waiting());
        point.failures = perSecond(lastFailureId - m_lastFailureId);
    }
    m_lastJobId = lastJobId;
    m_lastFailureId = lastFailureId;
    m_latest = point;

    for (const auto& [queue, counts] : snapshot.queues) {
        m_depths.try_emplace(queue, std::min(m_snapshots, keptDepths), 0.0);
    }
    ++m_snapshots;
    for (auto& [queue, depths] : m_depths) {
        const auto counts = snapshot.queues.find(queue);
        depths.push_back(counts == snapshot.queues.end() ? 0 : static_cast<double>(counts->second.waiting()));
        if (depths.size() > keptDepths) {
            depths.pop_front();
        }
    }
    std::erase_if(m_depths, [&](const auto& item) {
        return !snapshot.queues.contains(item.first) && std::ranges::max(item.second) == 0;
    });
}

std::vector<double> Trend::depthOf(std::string_view queue) const {
    const auto found = m_depths.find(queue);
    return found == m_depths.end() ? std::vector<double>() : std::vector(found->second.begin(), found->second.end());
}

CountsByQueue Trend::withRecentQueues(CountsByQueue queues) const {
    for (const auto& [queue, depths] : m_depths) {
        queues.try_emplace(queue);
    }
    return queues;
}

void BatchPace::observe(const std::vector<Batch>& batches, double time) {
    decltype(m_sightings) running;
    for (const Batch& batch : batches) {
        if (batch.state() == BatchState::Running) {
            auto& sightings = running[batch.id] = std::move(m_sightings[batch.id]);
            sightings.push_back({time, batch.total - batch.waitingJobs()});
            while (sightings.size() > 2 && sightings.front().time < time - windowSeconds) {
                sightings.erase(sightings.begin());
            }
        }
    }
    m_sightings = std::move(running);
}

std::optional<BatchPace::Estimate> BatchPace::estimate(const Batch& batch) const {
    const auto found = m_sightings.find(batch.id);
    if (found == m_sightings.end() || found->second.back().time - found->second.front().time < 0.5) {
        return std::nullopt;
    }
    const Sighting& first = found->second.front();
    const Sighting& last = found->second.back();
    const double pace =
        static_cast<double>(std::max<std::int64_t>(0, last.processed - first.processed)) / (last.time - first.time);
    return Estimate{
        pace, pace > 0 ? std::optional(static_cast<Seconds>(std::ceil(static_cast<double>(batch.waitingJobs()) / pace)))
                       : std::nullopt};
}

} // namespace qs
