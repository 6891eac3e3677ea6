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
    /// The last reservation that is known to be written.
    UnixTime reservedAt = claim.reservedAt;
    Steady::time_point claimedAt;
    Steady::time_point startedAt;
    Steady::duration took{};
    Outcome outcome;
};

using Attempts = std::vector<std::unique_ptr<Attempt>>;

std::vector<Claim> claimsOf(const Attempts& attempts);

/// What follows belongs in a transaction, and touches only the rows whose claims are still ours.
std::vector<JobId> idsStillHeld(JobStore& jobs, std::span<const Claim> claims);

struct Settled {
    std::vector<WorkerEvent> events;
    /// A job whose row was removed, by which to tell later whether the transaction committed.
    std::optional<Claim> witness;
};

Settled settleAttempts(Workspace& workspace, const Attempts& attempts);

/// Puts jobs that never started back as they were, and returns how many. When it is not known whether the claims were
/// committed, a matching row may be another worker's from the same second, so its reservation is left to expire.
std::int64_t refundClaims(JobStore& jobs, std::span<const Claim> claims, bool certainlyOurs);

/// Empty without a witness.
std::optional<bool> didCommit(JobStore& jobs, const std::optional<Claim>& witness);

} // namespace qs
