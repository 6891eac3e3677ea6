#include "worker/attempt.h"

#include "base/text.h"
#include "payload/outgoing.h"
#include "queue/broker.h"

#include <algorithm>

namespace qs {
namespace {

WorkerEvent eventFor(const Attempt& attempt, UnixTime now) {
    const DecodedJob& job = attempt.task->job();
    return {.time = now,
            .jobId = attempt.claim.id,
            .uuid = std::string(job.uuid()),
            .name = std::string(job.payload().displayName()),
            .queue = job.row().queue,
            .attempt = attempt.claim.attempts,
            .took = attempt.took,
            .waited =
                job.row().availableAt == 0 ? 0 : std::max<Seconds>(0, attempt.claim.reservedAt - job.row().availableAt),
            .output = attempt.outcome.note};
}

/// A server refuses a statement of many megabytes, and the outcome could then never be written.
std::string storable(const std::string& exception) {
    constexpr std::size_t keptAtEachEnd = 250'000;
    if (exception.size() <= 2 * keptAtEachEnd) {
        return exception;
    }
    return shortened(exception, keptAtEachEnd) +
           toQString(exception.substr(exception.size() - keptAtEachEnd)).toStdString();
}

/// Writes all but the removal of the job's row, and returns whether that is due.
bool applySettlement(Workspace& workspace, const Attempt& attempt, WorkerEvent& event) {
    using Kind = Settlement::Kind;
    const Job& row = attempt.task->job().row();
    const Settlement settlement = attempt.task->settle(workspace, attempt.outcome);
    event.kind = WorkerEvent::Kind::Done;
    event.message = settlement.exception.empty() ? "" : parseExceptions(settlement.exception).front().headline();
    if (settlement.kind == Kind::Released || settlement.kind == Kind::FailedAndReleased) {
        event.kind = WorkerEvent::Kind::Released;
        event.delay = settlement.delay;
        if (JobStore& jobs = workspace.requireJobs(); jobs.broker()) {
            jobs.broker()->release(row.id, settlement.delay);
        } else {
            jobs.push({row.queue, row.payload, attempt.claim.attempts, event.time + settlement.delay, event.time});
        }
    }
    if (settlement.kind == Kind::Failed || settlement.kind == Kind::FailedAndReleased) {
        event.kind = WorkerEvent::Kind::Failed;
        // Without a store the runner has recorded it, as the engine made sure at its start.
        if (FailureStore* failures = workspace.failures()) {
            const Failure failure{event.uuid.empty() ? randomUuid() : event.uuid, workspace.settings().connection,
                                  storable(settlement.exception), event.time};
            failures->record({.queue = row.queue, .payload = row.payload, .failure = failure});
        }
    }
    if (settlement.kind == Kind::Abandoned) {
        const bool timedOut = attempt.outcome.kind == Outcome::Kind::TimedOut;
        event.kind = timedOut ? WorkerEvent::Kind::TimedOut : WorkerEvent::Kind::Released;
        event.message = timedOut ? event.message : "It neither deleted nor released itself.";
        event.delay = std::max<Seconds>(0, attempt.claim.renewedAt + workspace.settings().retryAfter - event.time);
    }
    return settlement.kind != Kind::Abandoned;
}

} // namespace

std::vector<Claim> claimsOf(const Attempts& attempts) {
    std::vector<Claim> claims(attempts.size());
    std::ranges::transform(attempts, claims.begin(), [](const auto& attempt) { return attempt->claim; });
    return claims;
}

std::vector<JobId> idsStillHeld(JobStore& jobs, std::span<const Claim> claims) {
    const std::set<JobId> held = jobs.stillHeld(claims);
    return {held.begin(), held.end()};
}

Settled settleAttempts(Workspace& workspace, const Attempts& attempts) {
    JobStore& jobs = workspace.requireJobs();
    const std::set<JobId> held = jobs.stillHeld(claimsOf(attempts));
    const UnixTime now = workspace.settings().now();
    Settled settled;
    std::vector<JobId> over;
    for (const auto& attempt : attempts) {
        WorkerEvent& event = settled.events.emplace_back(eventFor(*attempt, now));
        if (!held.contains(attempt->claim.id)) {
            attempt->task->abandon(workspace);
            event.kind = WorkerEvent::Kind::Lost;
            event.message = "Its row was changed or deleted while it ran, so the outcome was not written.";
        } else if (applySettlement(workspace, *attempt, event)) {
            over.push_back(attempt->claim.id);
            settled.witness = attempt->claim;
        }
    }
    jobs.finish(over);
    return settled;
}

std::int64_t refundClaims(JobStore& jobs, std::span<const Claim> claims, bool certainlyOurs) {
    const std::vector<JobId> held = idsStillHeld(jobs, claims);
    jobs.refund(held, certainlyOurs);
    return std::ssize(held);
}

std::optional<bool> didCommit(JobStore& jobs, const std::optional<Claim>& witness) {
    return witness ? std::optional(jobs.stillHeld({&*witness, 1}).empty()) : std::nullopt;
}

} // namespace qs
