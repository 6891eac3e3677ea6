#include "actions/cache_actions.h"

#include "actions/action_run.h"
#include "actions/aftermath.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "queue/lock_links.h"

namespace qs {
namespace {

CacheStore& requireCache(Workspace& workspace) {
    if (!workspace.cache()) {
        throw Error("Workers look for this in the application's cache, which is not open.",
                    "Open the project's folder.");
    }
    return *workspace.cache();
}

/// Laravel's "forever", within what the column of an older schema can hold.
UnixTime cacheForever(UnixTime now) {
    constexpr UnixTime largestInt = std::numeric_limits<std::int32_t>::max();
    return now < largestInt ? std::min(now + longestSpan, largestInt) : now + longestSpan;
}

std::string pauseKey(const Settings& settings, const std::string& queue) {
    return cacheKey(settings, queue == allQueuesName ? "illuminate:queues:paused" : pauseKeyOf(settings, queue));
}

std::string whoIgnoresPause(const Settings& settings) {
    constexpr std::pair firstWithPause(12, 40);
    if (settings.laravelVersion) {
        return settings.laravelVersion >= firstWithPause
                   ? ""
                   : cat("The workers of Laravel ", settings.laravelVersion->first, '.',
                         settings.laravelVersion->second, " ignore a pause, which came with 12.40.");
    }
    return "Workers before Laravel 12.40 ignore a pause, and this application's version is not known.";
}

} // namespace

Action releaseLocksAction(const std::vector<Lock>& locks) {
    std::map<std::string, std::string> owners;
    std::vector<std::string> keys;
    for (const Lock& lock : locks) {
        owners.emplace(keys.emplace_back(lock.key), lock.owner);
    }
    const auto work = [owners = std::move(owners)](ActionRun& run) {
        std::vector<Lock> current = run.workspace.requireLocks().list(run.action.names);
        std::erase_if(current, [&](const Lock& lock) { return !owners.contains(lock.key); });
        std::map<std::string, LinkedLock> byKey;
        for (LinkedLock& linked : linkLocks(run.workspace, std::move(current))) {
            byKey[linked.lock.key] = std::move(linked);
        }
        std::int64_t held = 0;
        std::int64_t unknown = 0;
        run.forEachName(
            [&](const std::string& key, Change& change) -> Objection {
                const auto found = byKey.find(key);
                if (found == byKey.end() || found->second.lock.owner != owners.at(key)) {
                    return found == byKey.end() ? std::string(goneReason) : "It has been taken anew since.";
                }
                const LinkedLock& linked = found->second;
                if (!linked.subject.orphan && !linked.lock.isExpired(run.workspace.settings().now())) {
                    ++(linked.holder ? held : unknown);
                }
                change.releasedLocks.push_back(linked.lock);
                return std::nullopt;
            },
            [&](const Change& change) { applyEffects(run.workspace, change); });
        if (held > 0) {
            run.report.warnings.push_back(cat(words::count(held, "lock is", "locks are"),
                                              " held by a job, so a second such job can then run beside it."));
        }
        if (unknown > 0) {
            run.report.warnings.push_back(
                cat("The holder of ", words::count(unknown, "lock"), " is not known, and may still rely on it."));
        }
    };
    return {.name = "unlock",
            .wording = {"release", "Releasing", "Released", "lock"},
            .explanation = "Jobs with the same key can be dispatched and run again.",
            .undoable = true,
            .names = std::move(keys),
            .work = work};
}

Action pauseAction(std::vector<std::string> queues, std::optional<Seconds> duration) {
    const auto work = [duration](ActionRun& run) {
        const Settings& settings = run.workspace.settings();
        CacheStore& cache = requireCache(run.workspace);
        run.forEachName(
            [&](const std::string& queue, Change&) {
                if (const std::string key = pauseKey(settings, queue); !run.isPreview()) {
                    cache.put(key, {"b:1;", duration ? settings.now() + *duration : cacheForever(settings.now())});
                }
                return Objection();
            },
            {});
        if (std::string ignored = whoIgnoresPause(settings); !ignored.empty()) {
            run.report.warnings.push_back(std::move(ignored));
        }
    };
    const std::string tail =
        cat(queues.size() == 1 ? cat(" (", queues.front(), ')') : "", duration ? " for " + words::span(*duration) : "");
    return {.name = "pause",
            .wording = {"pause", "Pausing", "Paused", "queue", "", tail},
            .explanation = "Workers finish the job that they have, and take no more. Dispatching goes on.",
            .names = std::move(queues),
            .work = work};
}

Action resumeAction(std::vector<std::string> queues) {
    const auto work = [](ActionRun& run) {
        CacheStore& cache = requireCache(run.workspace);
        const WorkerSignals found = readWorkerSignals(run.workspace, run.action.names);
        run.forEachName(
            [&](const std::string& queue, Change&) -> Objection {
                if (queue == allQueuesName ? !found.allPaused : !found.pausedQueues.contains(queue)) {
                    return found.allPaused ? "All queues are paused as one, and can be resumed only so."
                                           : "It is not paused.";
                }
                if (const std::string key = pauseKey(run.workspace.settings(), queue); !run.isPreview()) {
                    cache.forget(key);
                }
                return std::nullopt;
            },
            {});
    };
    const std::string tail = queues.size() == 1 ? cat(" (", queues.front(), ')') : "";
    return {.name = "resume",
            .wording = {"resume", "Resuming", "Resumed", "queue", "", tail},
            .explanation = "Workers take jobs again.",
            .names = std::move(queues),
            .work = work};
}

std::vector<std::string> queuesToPause(const CountsByQueue& queues, const Settings& settings) {
    std::set<std::string> names{settings.defaultQueue};
    std::ranges::for_each(queues, [&](const auto& queue) { names.insert(queue.first); });
    return {names.begin(), names.end()};
}

std::vector<std::string> queuesToResume(const WorkerSignals& paused) {
    std::vector<std::string> names(paused.pausedQueues.begin(), paused.pausedQueues.end());
    if (paused.allPaused) {
        names.emplace_back(allQueuesName);
    }
    return names;
}

Action restartWorkersAction() {
    const auto work = [](ActionRun& run) {
        const Settings& settings = run.workspace.settings();
        CacheStore& cache = requireCache(run.workspace);
        run.forEachName(
            [&](const std::string& name, Change&) {
                // Workers stop when the value differs from the one they started with, also within one second.
                const std::string earlier = readWorkerSignals(run.workspace, {}).restart;
                const UnixTime now = settings.now();
                if (const std::string key = cacheKey(settings, name); !run.isPreview()) {
                    cache.put(key, {cat("i:", contains(earlier, cat(now)) ? now + 1 : now, ';'), cacheForever(now)});
                }
                return Objection();
            },
            {});
    };
    return {.name = "restart",
            .wording = {"restart", "Signalling", "Signalled", "", "", "the workers"},
            .explanation = "Each worker finishes its job and exits. Only a process manager, such as Supervisor or "
                           "systemd, starts it again.",
            .destructive = true,
            .names = {"illuminate:queue:restart"},
            .work = work};
}

} // namespace qs
