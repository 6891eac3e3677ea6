#pragma once

#include "actions/action.h"

namespace qs {

/// Saves the rows for undo and removes them, except those that a worker is running. A waiting job gives up its unique
/// lock, and counts as done in its batch.
Action deleteAction(JobKind kind, std::vector<JobId> ids);

/// For second copies of jobs that are queued. Locks and batches stay as they are, for the first copies.
Action deleteCopiesAction(JobKind kind, std::vector<JobId> ids);

/// For the jobs that are on it now.
Action clearQueueAction(Workspace& workspace, const std::string& queue);

/// The failures that are older than that.
std::vector<JobId> failuresOlderThan(Workspace& workspace, Seconds age);

} // namespace qs
