#pragma once

#include "actions/action.h"

namespace qs {

/// As Laravel's cancel(): it stops no job that does not check for it.
Action cancelBatchesAction(std::vector<std::string> ids);
/// Makes the counters agree with the jobs that are queued or failed. It skips a batch while its jobs are running.
Action repairBatchesAction(std::vector<std::string> ids);
/// It skips a batch that still has jobs on a queue.
Action deleteBatchesAction(std::vector<std::string> ids);

/// The rows of their failed jobs.
std::vector<JobId> failuresOfBatches(Workspace& workspace, const std::vector<std::string>& ids);
/// Those that finished or were cancelled longer ago than that; with `unfinished`, also others created before then.
std::vector<std::string> batchesOlderThan(Workspace& workspace, Seconds age, bool unfinished);

} // namespace qs
