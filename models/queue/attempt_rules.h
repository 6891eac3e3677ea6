#pragma once

#include "payload/payload.h"

namespace qs {

/// queue:work's own defaults, for jobs that set nothing.
inline JobOptions stockWorkerOptions() {
    return {.tries = 1, .timeout = 60, .backoff = {0}};
}

/// Laravel's rules for one attempt at a job.
class AttemptRules {
public:
    /// `attempts` includes this one. What the envelope leaves open comes from `declared`, then from `worker`.
    AttemptRules(const Payload& payload, std::int64_t attempts, const JobOptions& declared, const JobOptions& worker);

    const JobOptions& options() const { return m_options; }
    /// The job must fail without running.
    bool isUsedUp(UnixTime now) const;
    /// An exception or a timeout now fails the job.
    bool isLast(UnixTime now) const;
    /// The delay before the next attempt, after an exception.
    Seconds backoff() const;
    /// 0 for none.
    Seconds timeout() const;

private:
    JobOptions m_options;
    std::int64_t m_attempts;
};

} // namespace qs
