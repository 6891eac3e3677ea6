#include "actions/retry.h"

#include "base/text.h"
#include "payload/outgoing.h"
#include "payload/payload.h"

#include <algorithm>

namespace qs {
namespace {

std::optional<Seconds> originalWindow(const Payload& payload, UnixTime deadline) {
    // Each retry moves the deadline and keeps createdAt, so the difference can be days more than the job was given.
    constexpr Seconds longestGuess = 3600;
    const auto createdAt = payload.envelope["createdAt"].toInteger();
    return createdAt > 0 && createdAt < deadline ? std::optional(std::min(deadline - *createdAt, longestGuess))
                                                 : std::nullopt;
}

} // namespace

BulkReport retryFailures(Workspace& workspace, std::span<const JobId> ids, std::optional<Seconds> retryFor,
                         const BulkRun& run) {
    JobStore& jobs = workspace.requireJobs();
    const Settings& settings = workspace.settings();
    return forEachRow(workspace, JobKind::Failed, ids, run, [&](const Job& row) -> std::optional<std::string> {
        if (row.failure->connection != settings.connection) {
            return cat("It belongs to the queue connection \"", row.failure->connection, "\", and the open one is \"",
                       settings.connection,
                       "\". If they are the same, set the name with --connection or in Source settings.");
        }
        Payload payload = readEnvelope(row.payload);
        if (!payload.isReadable()) {
            return "Its payload cannot be read, so no worker could run it.";
        }
        const UnixTime now = settings.now();
        std::optional<UnixTime> renewed;
        if (const auto deadline = readJobOptions(payload.envelope, "maxTries").retryUntil;
            deadline && *deadline <= now) {
            const auto window = retryFor ? retryFor : originalWindow(payload, *deadline);
            if (!window) {
                return std::string(deadlineUnknownReason);
            }
            renewed = now + *window;
        }
        if (!run.dryRun) {
            jobs.push({.queue = row.queue,
                       .payload = retriedPayload(std::move(payload.envelope), renewed),
                       .availableAt = now,
                       .createdAt = now});
            workspace.requireFailures().remove(row.id);
        }
        return std::nullopt;
    });
}

} // namespace qs
