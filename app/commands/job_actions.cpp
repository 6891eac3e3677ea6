#include "app/commands/action_command.h"

#include "actions/batch_actions.h"
#include "actions/deletion.h"
#include "actions/rescheduling.h"
#include "actions/retry.h"
#include "base/text.h"

namespace qs {
namespace {

std::string queueOption(const Invocation& invocation, const char* option) {
    try {
        return checkedQueueName(invocation.text(option).value_or(""));
    } catch (const Error& error) {
        throw UsageError(cat("--", option, " needs a queue. ", error.what()));
    }
}

Seconds requiredDuration(const Invocation& invocation, const char* option) {
    const auto seconds = durationOption(invocation, option);
    if (!seconds) {
        throw UsageError(cat("--", option, " is missing."));
    }
    return *seconds;
}

int actOnJobs(const Invocation& invocation, JobKind kind, std::size_t firstId,
              const std::function<Action(std::vector<JobId>)>& make) {
    ActionCommand command(invocation, firstId, Filter::Rows::Jobs);
    return command.run(make(command.chooseJobs(kind)));
}

int runRetry(const Invocation& invocation) {
    RetryOptions options{.retryFor = durationOption(invocation, "retry-for"),
                         .spread = durationOption(invocation, "spread").value_or(0),
                         .queue = invocation.has("to") ? queueOption(invocation, "to") : ""};
    if (options.retryFor == 0) {
        throw UsageError("--retry-for must be at least a second.");
    }
    for (const std::string& edit : invocation.texts("set")) {
        const std::size_t equals = edit.find('=');
        if (equals == notFound || equals == 0) {
            throw UsageError("--set takes PATH=VALUE, such as order.total=12.5.");
        }
        options.edits.push_back({edit.substr(0, equals), edit.substr(equals + 1)});
    }
    return actOnJobs(invocation, JobKind::Failed, 1,
                     [&](std::vector<JobId> ids) { return retryAction(std::move(ids), options); });
}

int runDelete(const Invocation& invocation) {
    const JobKind kind = invocation.jobKind(1);
    return actOnJobs(invocation, kind, 2,
                     std::bind_front(invocation.has("copies") ? deleteCopiesAction : deleteAction, kind));
}

int runClear(const Invocation& invocation) {
    ActionCommand command(invocation, 2, {});
    return command.run(clearQueueAction(command.workspace(), invocation.arguments().at(1)));
}

int runPrune(const Invocation& invocation) {
    const std::string what = invocation.arguments().at(1);
    if (what != "failed" && what != "batches") {
        throw UsageError(cat(R"(Expected "failed" or "batches", not ")", what, "\"."));
    }
    // queue:prune-failed counts in hours, so a bare number would be read wrongly by someone.
    if (parseInteger(invocation.text("older-than").value_or("")) > 0) {
        throw UsageError("--older-than needs a unit.", "Write 90s, 15m, 24h or 7d.");
    }
    const Seconds age = requiredDuration(invocation, "older-than");
    ActionCommand command(invocation, 2, {});
    return command.run(what == "failed" ? deleteAction(JobKind::Failed, failuresOlderThan(command.workspace(), age))
                                        : deleteBatchesAction(batchesOlderThan(command.workspace(), age,
                                                                               invocation.has("unfinished"))));
}

Command withArguments(Command command, std::size_t least, std::size_t most) {
    command.leastArguments = least;
    command.mostArguments = most;
    return command;
}

} // namespace

std::vector<Command> jobActionCommands() {
    const auto delay = [](const Invocation& invocation) {
        return actOnJobs(invocation, JobKind::Waiting, 1,
                         [span = requiredDuration(invocation, "for")](std::vector<JobId> ids) {
                             return delayAction(std::move(ids), span);
                         });
    };
    const auto move = [](const Invocation& invocation) {
        return actOnJobs(invocation, JobKind::Waiting, 1,
                         [queue = queueOption(invocation, "to")](std::vector<JobId> ids) {
                             return moveAction(std::move(ids), queue);
                         });
    };
    const auto runNow = [](const Invocation& invocation) {
        return actOnJobs(invocation, JobKind::Waiting, 1, runNowAction);
    };
    const auto release = [](const Invocation& invocation) {
        return actOnJobs(invocation, JobKind::Waiting, 1, releaseAction);
    };
    return {
        actionCommand("retry", "SOURCE", "Put failed jobs back on their queues.", true,
                      {{"retry-for", "The new deadline of jobs whose retryUntil has passed.", "TIME"},
                       {"spread", "Let them become due evenly over this time.", "TIME"},
                       {"to", "Put them on this queue instead.", "QUEUE"},
                       {"set", "Change an argument first. It can be given again.", "PATH=VALUE"}},
                      runRetry),
        withArguments(
            actionCommand("delete", "SOURCE job|failed", "Delete waiting or failed jobs; undo brings them back.", true,
                          {{"copies", "They are second copies, so leave their locks and batches."}}, runDelete),
            2, anyNumber),
        actionCommand("run-now", "SOURCE", "End the delay of waiting jobs.", true, {}, runNow),
        actionCommand("delay", "SOURCE --for TIME", "Make waiting jobs due later.", true,
                      {{"for", "How long from now.", "TIME"}}, delay),
        actionCommand("move", "SOURCE --to QUEUE", "Move waiting jobs to another queue.", true,
                      {{"to", "The queue.", "QUEUE"}}, move),
        actionCommand("release", "SOURCE", "End reservations that have expired.", true, {}, release),
        withArguments(
            actionCommand("clear", "SOURCE QUEUE", "Delete the waiting jobs of a queue.", false, {}, runClear), 2, 2),
        withArguments(actionCommand("prune", "SOURCE failed|batches --older-than TIME",
                                    "Delete old failures, or old batches that have ended.", false,
                                    {{"older-than", "Such as 24h or 7d.", "TIME"},
                                     {"unfinished", "Also batches that have not ended and have no job left."}},
                                    runPrune),
                      2, 2),
    };
}

} // namespace qs
