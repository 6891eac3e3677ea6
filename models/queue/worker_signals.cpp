#include "queue/worker_signals.h"

#include "base/text.h"

namespace qs {
namespace {

constexpr std::string_view pauseKeyStart = "illuminate:queue:paused:";

} // namespace

std::string pauseKeyOf(const Settings& settings, std::string_view queue) {
    return cat(pauseKeyStart, settings.otherConnectionOf(queue).empty() ? settings.connection + ':' : "", queue);
}

WorkerSignals readWorkerSignals(Workspace& workspace, const std::vector<std::string>& knownQueues) {
    WorkerSignals found;
    if (!workspace.cache()) {
        return found;
    }
    const Settings& settings = workspace.settings();
    const std::string restartKey = "illuminate:queue:restart";
    const std::string allPausedKey = "illuminate:queues:paused";
    const std::string pausedStart = cat(pauseKeyStart, settings.connection, ':');
    CacheStore::Search search{settings.cachePrefix, "illuminate:queue", {restartKey, allPausedKey}};
    for (const std::string& queue : knownQueues) {
        search.likelyNames.push_back(pauseKeyOf(settings, queue));
    }
    for (const auto& [key, item] : workspace.cache()->entries(search, settings.now())) {
        if (key == restartKey) {
            found.restart = item.value;
        } else if (key == allPausedKey) {
            found.allPaused = true;
        } else if (key.starts_with(pausedStart)) {
            found.pausedQueues.insert(key.substr(pausedStart.size()));
        } else if (key.starts_with(pauseKeyStart) &&
                   !settings.otherConnectionOf(key.substr(pauseKeyStart.size())).empty()) {
            found.pausedQueues.insert(key.substr(pauseKeyStart.size()));
        }
    }
    return found;
}

} // namespace qs
