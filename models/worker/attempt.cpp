#include "worker/attempt.h"

#include "payload/outgoing.h"

namespace qs {

WorkerEvent settleAttempt(Workspace& workspace, const Attempt& attempt) {
    JobStore& jobs = workspace.requireJobs();
    const DecodedJob& job = attempt.task->job();
    const Job& row = job.row();
    const Claim& claim = attempt.claim;
    const UnixTime now = workspace.settings().now();
    WorkerEvent event{.time = now,
                      .jobId = row.id,
                      .uuid = std::string(job.uuid()),
                      .name = std::string(job.payload().displayName()),
                      .queue = row.queue,
                      .attempt = claim.attempts,
                      .took = attempt.took,
                      .output = attempt.outcome.note};

    // Only after a timeout can the row stay, so every other outcome proves its claim by removing it.
    const bool mayStay = attempt.outcome.kind == Outcome::Kind::TimedOut;
    if (!(mayStay ? jobs.amend(claim, claim.attempts, claim.reservedAt) : jobs.finish(claim))) {
        attempt.task->abandon(workspace);
        event.kind = WorkerEvent::Kind::Lost;
        event.message = "Its row was changed or deleted while it ran, so the outcome was not written.";
        return event;
    }
    const Settlement settlement = attempt.task->settle(workspace, attempt.outcome);
    if (mayStay && settlement.kind != Settlement::Kind::Abandoned) {
        jobs.finish(claim);
    }
    if (!settlement.exception.empty()) {
        event.message = parseExceptions(settlement.exception).front().headline();
    }
    switch (settlement.kind) {
    case Settlement::Kind::Done:
        event.kind = WorkerEvent::Kind::Done;
        break;
    case Settlement::Kind::Released:
        event.kind = WorkerEvent::Kind::Released;
        event.delay = settlement.delay;
        jobs.push({row.queue, row.payload, claim.attempts, now + settlement.delay, now});
        break;
    case Settlement::Kind::Failed:
        event.kind = WorkerEvent::Kind::Failed;
        workspace.requireFailures().record(
            {.queue = row.queue,
             .payload = row.payload,
             .failure = Failure{event.uuid.empty() ? randomUuid() : event.uuid, workspace.settings().connection,
                                settlement.exception, now}});
        break;
    case Settlement::Kind::Abandoned:
        event.kind = WorkerEvent::Kind::TimedOut;
        event.delay = std::max<Seconds>(0, claim.reservedAt + workspace.settings().retryAfter - now);
    }
    return event;
}

void refundClaim(Workspace& workspace, const Claim& claim) {
    workspace.requireJobs().amend(claim, claim.attempts - 1, std::nullopt);
}

} // namespace qs
