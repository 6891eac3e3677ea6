#include "app/commands/action_command.h"

#include "actions/batch_actions.h"
#include "actions/cache_actions.h"
#include "actions/retry.h"
#include "base/text.h"
#include "monitor/diagnosis.h"
#include "monitor/snapshot.h"

namespace qs {
namespace {

std::vector<std::string> chooseBatches(ActionCommand& command) {
    BatchStore& store = command.workspace().requireBatches();
    std::vector<std::string> ids;
    for (const std::string& id : std::set(command.named().begin(), command.named().end())) {
        store.find(id) ? ids.push_back(id) : command.complainOfMissing(cat("There is no batch ", id, '.'));
    }
    for (const Batch& batch :
         command.named().empty() ? judgedBatches(command.workspace(), command.filter()) : std::vector<Batch>()) {
        ids.push_back(batch.id);
    }
    return ids;
}

int runBatch(const Invocation& invocation) {
    static const std::map<std::string, Action (*)(std::vector<std::string>)> makers{
        {"cancel", cancelBatchesAction}, {"repair", repairBatchesAction}, {"delete", deleteBatchesAction}};
    const std::string verb = invocation.arguments().size() > 1 ? invocation.arguments().at(1) : "";
    if (verb != "retry" && !makers.contains(verb)) {
        throw UsageError(cat("Expected cancel, retry, repair or delete, not \"", verb, "\"."));
    }
    ActionCommand command(invocation, 2, Filter::Rows::Batches);
    std::vector<std::string> ids = chooseBatches(command);
    return command.run(verb == "retry" ? retryAction(failuresOfBatches(command.workspace(), ids))
                                       : makers.at(verb)(std::move(ids)));
}

int runUnlock(const Invocation& invocation) {
    ActionCommand command(invocation, 1, Filter::Rows::Locks);
    Workspace& workspace = command.workspace();
    std::set<std::string> wanted(command.named().begin(), command.named().end());
    std::vector<Lock> chosen = workspace.requireLocks().list(command.named());
    std::erase_if(chosen, [&](const Lock& lock) { return wanted.erase(lock.key) == 0; });
    for (const std::string& key : wanted) {
        command.complainOfMissing(cat("There is no lock ", key, '.'));
    }
    for (const LinkedLock& linked :
         command.named().empty() ? matchingLocks(workspace, command.filter()) : std::vector<LinkedLock>()) {
        chosen.push_back(linked.lock);
    }
    return command.run(releaseLocksAction(chosen));
}

int runPauseOrResume(const Invocation& invocation, bool pause) {
    if ((invocation.arguments().size() > 1) == invocation.has("all")) {
        throw UsageError("Give queues, or --all.");
    }
    const auto duration = pause ? durationOption(invocation, "for") : std::nullopt;
    ActionCommand command(invocation, 1, {});
    std::vector<std::string> queues = command.named();
    if (queues.empty()) {
        const Snapshot snapshot = SnapshotTaker().take(command.workspace());
        queues = pause ? queuesToPause(snapshot.queues, command.workspace().settings())
                       : queuesToResume(snapshot.workerSignals);
    }
    return command.run(pause ? pauseAction(std::move(queues), duration) : resumeAction(std::move(queues)),
                       ActionCommand::Asks::Never);
}

} // namespace

std::vector<Command> batchAndLockCommands() {
    Command restart = actionCommand(
        "restart", "SOURCE", "Tell every worker to exit after its job, as queue:restart does.", false, {},
        [](const Invocation& invocation) {
            return ActionCommand(invocation, 1, {}).run(restartWorkersAction(), ActionCommand::Asks::Never);
        });
    restart.mostArguments = 1;
    return {actionCommand("batch", "SOURCE cancel|retry|repair|delete",
                          "Cancel batches, retry their failures, repair their counters, or delete them.", true, {},
                          runBatch),
            actionCommand("unlock", "SOURCE", "Release locks, by their keys.", true, {}, runUnlock),
            actionCommand("pause", "SOURCE QUEUE... | --all [--for TIME]",
                          "Stop workers from taking jobs, as queue:pause does.", false,
                          {{"all", "Every queue that has jobs, and the default one."},
                           {"for", "Resume by itself after this time.", "TIME"}},
                          [](const Invocation& invocation) { return runPauseOrResume(invocation, true); }),
            actionCommand("resume", "SOURCE QUEUE... | --all", "Let workers take jobs again.", false,
                          {{"all", "Every paused queue."}},
                          [](const Invocation& invocation) { return runPauseOrResume(invocation, false); }),
            std::move(restart)};
}

} // namespace qs
