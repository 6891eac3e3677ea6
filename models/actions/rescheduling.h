#pragma once

#include "actions/action.h"

/// Actions on waiting jobs. Each skips those that a worker is running, and leaves the attempts as they are.
namespace qs {

Action runNowAction(std::vector<JobId> ids);
/// They become due that long from now.
Action delayAction(std::vector<JobId> ids, Seconds delay);
Action moveAction(std::vector<JobId> ids, const std::string& queue);
/// Ends reservations that have expired.
Action releaseAction(std::vector<JobId> ids);

/// Throws Error for a name that no worker could ask for.
std::string checkedQueueName(std::string_view name);

} // namespace qs
