#pragma once

#include "monitor/snapshot.h"

#include <deque>

namespace qs {

/// How a source is moving, from successive snapshots.
class Trend {
public:
    struct Point {
        /// Seconds on any steady scale.
        double time = 0;
        QueueCounts counts;
        /// Estimates, per second. A release counts as one out and one in, and a delete as one out.
        double jobsIn = 0;
        double jobsOut = 0;
        double failures = 0;
    };

    void add(const Snapshot& snapshot, double time);

    const std::optional<Point>& latest() const { return m_latest; }
    /// The queue's depth at the last few snapshots, oldest first.
    std::vector<double> depthOf(std::string_view queue) const;
    /// Adds the queues that have had jobs lately, because an empty queue leaves no row behind.
    CountsByQueue withRecentQueues(CountsByQueue queues) const;

private:
    std::optional<Point> m_latest;
    std::size_t m_snapshots = 0;
    JobId m_lastJobId = 0;
    JobId m_lastFailureId = 0;
    std::map<std::string, std::deque<double>, std::less<>> m_depths;
};

/// How fast batches are being worked off, from successive looks at them.
class BatchPace {
public:
    static constexpr double windowSeconds = 15;

    struct Estimate {
        double jobsPerSecond = 0;
        /// Empty while nothing moves.
        std::optional<Seconds> timeLeft;
    };

    void observe(const std::vector<Batch>& batches, double time);
    /// Empty until a running batch has been seen twice.
    std::optional<Estimate> estimate(const Batch& batch) const;

private:
    struct Sighting {
        double time;
        std::int64_t processed;
    };

    std::map<std::string, std::vector<Sighting>, std::less<>> m_sightings;
};

} // namespace qs
