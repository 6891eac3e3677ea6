#include "queue/worker_signals.h"

#include "base/text.h"

namespace qs {

WorkerSignals readWorkerSignals(Workspace& workspace) {
    WorkerSignals found;
    if (!workspace.cache()) {
        return found;
    }
    const Settings& settings = workspace.settings();
    const std::string pausedStart = cat("illuminate:queue:paused:", settings.connection, ':');
    for (const auto& [key, item] :
         workspace.cache()->entries(settings.cachePrefix, "illuminate:queue", settings.now())) {
        if (key == "illuminate:queue:restart") {
            found.restart = item.value;
        } else if (key == "illuminate:queues:paused") {
            found.allPaused = true;
        } else if (key.starts_with(pausedStart)) {
            found.pausedQueues.insert(key.substr(pausedStart.size()));
        }
    }
    return found;
}

} // namespace qs
