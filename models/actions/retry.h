#pragma once

#include "actions/bulk.h"

namespace qs {

/// The reason given for a job that needs `retryFor`.
constexpr std::string_view deadlineUnknownReason =
    "Its retryUntil has passed, and the payload does not say how long it was given, so it would fail at once.";

/// Moves failed jobs back to their queues, as queue:retry does, each in one transaction with its removal.
/// A retryUntil that has passed is renewed by `retryFor`, else by the time that the job was first given, up to an hour.
BulkReport retryFailures(Workspace& workspace, std::span<const JobId> ids, std::optional<Seconds> retryFor,
                         const BulkRun& run);

} // namespace qs
