#pragma once

#include "monitor/problem.h"
#include "queue/decoded_job.h"

#include <array>

namespace qs {

/// Finds the queues that stand still or fall behind, among the waiting jobs that it is shown.
class QueueChecks {
public:
    QueueChecks(Workspace& workspace, Problems& problems) : m_workspace(workspace), m_problems(problems) {}

    void see(const DecodedJob& job);
    /// It watches a queue with old jobs for up to a second, to see whether they are taken. Returns the time so spent.
    Steady::duration finish();

private:
    struct Watch {
        std::int64_t due = 0;
        std::optional<UnixTime> dueSince;
        /// The first due jobs with their attempts, and when they were seen.
        std::map<JobId, std::int64_t> head;
        Steady::time_point headSeenAt;
        /// For how long each running job has been running.
        std::vector<Seconds> runningFor;
        /// Due jobs by the quarter of the last minute in which they became so.
        std::array<std::int64_t, 4> arrivals{};
    };

    std::int64_t takenFrom(const Watch& watch) const;
    void judge(const std::string& queue, const Watch& watch);

    Workspace& m_workspace;
    Problems& m_problems;
    std::map<std::string, Watch, std::less<>> m_queues;
    Steady::duration m_waited{};
};

/// Returns for how long it slept.
Steady::duration waitUntil(Steady::time_point time);

} // namespace qs
