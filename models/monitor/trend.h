#pragma once

#include "monitor/snapshot.h"

#include <deque>

namespace qs {

/// The last minutes of a source, from successive snapshots.
class Trend {
public:
    static constexpr double keptSeconds = 300;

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

    const std::deque<Point>& points() const { return m_points; }
    /// The queue's depth at the last few snapshots, oldest first.
    std::vector<double> depthOf(std::string_view queue) const;
    /// Adds the queues that have had jobs lately, because an empty queue leaves no row behind.
    CountsByQueue withRecentQueues(CountsByQueue queues) const;

private:
    std::deque<Point> m_points;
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

    std::map<std::string, std::deque<Sighting>, std::less<>> m_sightings;
};

} // namespace qs
