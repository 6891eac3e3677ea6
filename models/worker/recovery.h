#pragma once

#include "worker/attempt.h"

namespace qs {

/// Settles what crashed workers of this source had finished, and hands back what they had not started.
/// A job that was running stays reserved until `retry_after`, as after a crash of queue:work.
std::vector<WorkerEvent> recoverCrashedWorkers(Workspace& workspace, Runner& runner, std::string_view sourceLocation);

} // namespace qs
