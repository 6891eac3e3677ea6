#pragma once

#include "queue/workspace.h"

#include <set>

namespace qs {

/// What queue:pause and queue:restart have left in the cache for workers.
struct WorkerSignals {
    bool allPaused = false;
    std::set<std::string, std::less<>> pausedQueues;
    /// A worker stops when this differs from what it was at its start.
    std::string restart;

    bool isPaused(std::string_view queue) const { return allPaused || pausedQueues.contains(queue); }
    bool operator==(const WorkerSignals&) const = default;
};

/// The name, without the cache prefix, of the key that pauses a queue as the workspace calls it.
std::string pauseKeyOf(const Settings& settings, std::string_view queue);

/// A cache that cannot be listed is asked about `knownQueues`.
WorkerSignals readWorkerSignals(Workspace& workspace, const std::vector<std::string>& knownQueues);

} // namespace qs
