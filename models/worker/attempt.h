#pragma once

#include "worker/runner.h"
#include "worker/worker_status.h"

namespace qs {

constexpr std::size_t noLane = std::numeric_limits<std::size_t>::max();

/// A job that the engine has claimed, from then until its outcome is written.
struct Attempt {
    std::unique_ptr<Task> task;
    /// Only the engine's thread touches this; runners use the task's copy of the row.
    Claim claim;
    /// The place of its queue in the order of priority.
    std::size_t lane = 0;
    /// The most urgent lane that its links or callbacks would go to.
    std::size_t followerLane = noLane;
    /// How long such a job has lately taken, as far as looking ahead cares.
    Steady::duration expected{};
    Steady::time_point claimedAt;
    Steady::time_point startedAt;
    Steady::duration took{};
    Outcome outcome;
};

using Attempts = std::vector<std::unique_ptr<Attempt>>;

/// Writes the outcome, if the claim is still ours. Belongs in a transaction.
WorkerEvent settleAttempt(Workspace& workspace, const Attempt& attempt);

/// Puts a job that never started back as it was. Belongs in a transaction.
void refundClaim(Workspace& workspace, const Claim& claim);

} // namespace qs
