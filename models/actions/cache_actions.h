#pragma once

#include "actions/action.h"
#include "queue/worker_signals.h"

/// Actions on what Laravel keeps in its cache: locks, and the signals to its workers.
namespace qs {

/// It skips a lock that has changed hands since it was chosen.
Action releaseLocksAction(const std::vector<Lock>& locks);

/// As queue:pause. Without a duration, until it is resumed.
Action pauseAction(std::vector<std::string> queues, std::optional<Seconds> duration = {});
Action resumeAction(std::vector<std::string> queues);
/// Stands for Laravel's pause of all queues at once.
constexpr std::string_view allQueuesName = "*";
/// Each by its name, because only the newest workers know the pause of all.
std::vector<std::string> queuesToPause(const CountsByQueue& queues, const Settings& settings);
std::vector<std::string> queuesToResume(const WorkerSignals& paused);

/// As queue:restart.
Action restartWorkersAction();

} // namespace qs
