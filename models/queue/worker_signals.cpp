#include "queue/worker_signals.h"

#include "base/text.h"

namespace qs {

WorkerSignals readWorkerSignals(Workspace& workspace, const std::vector<std::string>& knownQueues) {
    WorkerSignals found;
    if (!workspace.cache()) {
        return found;
    }
    const Settings& settings = workspace.settings();
    const std::string restartKey = "illuminate:queue:restart";
    const std::string allPausedKey = "illuminate:queues:paused";
    const std::string pausedStart = cat("illuminate:queue:paused:", settings.connection, ':');
    CacheStore::Search search{settings.cachePrefix, "illuminate:queue", {restartKey, allPausedKey}};
    for (const std::string& queue : knownQueues) {
        search.likelyNames.push_back(pausedStart + queue);
    }
    for (const auto& [key, item] : workspace.cache()->entries(search, settings.now())) {
        if (key == restartKey) {
            found.restart = item.value;
        } else if (key == allPausedKey) {
            found.allPaused = true;
        } else if (key.starts_with(pausedStart)) {
            found.pausedQueues.insert(key.substr(pausedStart.size()));
        }
    }
    return found;
}

} // namespace qs
