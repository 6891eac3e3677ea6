#pragma once

#include "monitor/problem.h"
#include "queue/decoded_job.h"

#include <deque>

namespace qs {

/// Finds what is wrong with single jobs, among the waiting jobs that it is shown.
class JobChecks {
public:
    JobChecks(Workspace& workspace, Problems& problems);

    void see(const DecodedJob& job);
    /// Compares their uuids with one another and with the failures. True when a second look is needed.
    bool findTwins();
    /// A release or a retry leaves twins for a moment, so this comes a while later.
    void finish();

private:
    struct LongRunner {
        JobId first = 0;
        Seconds timeout = 0;
        Seconds retryAfter = 0;
        std::int64_t jobs = 0;
    };

    /// The rows that share a uuid.
    struct Twins {
        std::vector<JobId> waiting;
        std::vector<JobId> failed;
    };

    void checkReservation(const DecodedJob& job);
    void reportTwins();

    Workspace& m_workspace;
    Problems& m_problems;
    std::int64_t m_mostAttempts;
    std::vector<JobId> m_expired;
    std::map<std::string, LongRunner> m_longRunners;
    /// The hash of each job's uuid, and its id.
    std::deque<std::pair<std::size_t, JobId>> m_uuids;
    std::map<std::size_t, Twins> m_twins;
};

} // namespace qs
