#pragma once

#include "actions/action.h"
#include "actions/argument_edits.h"

namespace qs {

/// The reason given for a job that needs `retryFor`.
constexpr std::string_view deadlineUnknownReason =
    "Its retryUntil has passed, and nothing says how long it should be given, so it would fail at once.";

struct RetryOptions {
    /// For a retryUntil that has passed. Otherwise the project's PHP says, or else the time that the job was first
    /// given.
    std::optional<Seconds> retryFor;
    /// The jobs become due evenly over this time.
    Seconds spread = 0;
    /// Empty for the queue that each failed on.
    std::string queue;
    ArgumentEdits edits;
};

/// Moves failed jobs back to their own connection, oldest first, with the rows that queue:retry writes.
Action retryAction(std::vector<JobId> ids, RetryOptions options = {});

} // namespace qs
