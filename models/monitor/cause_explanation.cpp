#include "monitor/causes.h"

#include "actions/retry_warnings.h"
#include "base/text.h"
#include "base/words.h"
#include "payload/command.h"
#include "queue/lock_links.h"

#include <algorithm>

namespace qs {
namespace {

using Examples = std::vector<DecodedJob>;

bool usesOverlapLock(const Payload& payload, const std::vector<Lock>& locks, const Settings& settings) {
    const auto isOwn = [&](const Lock& lock) {
        const LockSubject subject = parseLockKey(lock.key, settings);
        return subject.kind == LockKind::Overlap && !subject.className.empty() &&
               (subject.className == payload.commandClass() ||
                subject.className == hashedLockName(payload.displayName()));
    };
    return std::ranges::any_of(
               payload.data()["middleware"].entries,
               [](const php::Entry& entry) { return entry.value.text.ends_with("WithoutOverlapping"); }) ||
           std::ranges::any_of(locks, isOwn);
}

std::string explainTooManyAttempts(Workspace& workspace, const Examples& examples) {
    const DecodedJob& newest = examples.front();
    const JobOptions options = readJobOptions(newest.payload().envelope, "maxTries");
    const Seconds retryAfter = workspace.settings().retryAfterOf(cat(newest.row().failure->connection, ':'));
    const std::string start = "The job did not throw: it was failed as it was taken";
    if (options.retryUntil) {
        return cat(start, ", because its retryUntil had passed, ", words::exact(*options.retryUntil),
                   ". It waited too long, or was released until then.");
    }
    const std::string spent =
        cat(start, ", with its ", options.tries ? words::count(*options.tries, "try", "tries") : "tries",
            " already spent. ");
    if (usesOverlapLock(newest.payload(), readLocks(workspace), workspace.settings())) {
        return spent + "It uses WithoutOverlapping, and each time that sends it back counts as a try, also when it "
                       "never ran. Check the Locks page for an orphan, and use retryUntil() in place of tries.";
    }
    if (options.timeout == 0 || options.timeout >= retryAfter) {
        return cat(spent, "It may run for longer than retry_after (", words::span(retryAfter),
                   "), so a second worker takes it while the first is still at it. The first may well have finished "
                   "the work. Raise retry_after above the timeout.");
    }
    return cat(spent,
               "An earlier attempt ended with no exception: it timed out, its worker crashed or was killed, it ran "
               "past retry_after (",
               words::span(retryAfter), "), or middleware such as WithoutOverlapping or RateLimited released it.");
}

std::string explainMissingModel(Workspace& workspace, const Examples& examples) {
    ModelLookup lookup;
    std::set<std::string> gone;
    std::int64_t whole = 0;
    bool guessed = false;
    for (const DecodedJob& job : examples) {
        const MissingModels missing = missingModelsOf(workspace, lookup, modelsOf(job.payload().data()));
        gone.insert(missing.labels.begin(), missing.labels.end());
        guessed = guessed || missing.guessed;
        whole += missing.allFound ? 1 : 0;
    }
    std::vector<std::string> sentences;
    if (!gone.empty()) {
        const std::vector<std::string> some(gone.begin(),
                                            std::next(gone.begin(), std::min<std::ptrdiff_t>(3, std::ssize(gone))));
        sentences.push_back(cat(
            join(some, ", "), gone.size() > some.size() ? " and others" : "", gone.size() == 1 ? " is " : " are ",
            guessed
                ? "not in the table that Laravel's convention names. If that is the model's table, a retry fails again"
                : "gone, so a retry fails again",
            ". Delete such jobs, and set deleteWhenMissingModels on the class."));
    }
    if (whole > 0) {
        sentences.push_back(
            cat("The models of ", gone.empty() ? "these jobs" : "some",
                " are there now, so a retry can work. They may have been dispatched before their transaction "
                "committed, which afterCommit prevents, or have looked up another model themselves."));
    }
    return cat("A model was not found. ", sentences.empty()
                                              ? "Either it was deleted while the job waited, or the job ran before the "
                                                "transaction that created it had committed."
                                              : join(sentences, " "));
}

} // namespace

std::string explainCause(Workspace& workspace, const Cause& cause, std::span<const JobId> examples) {
    const std::string_view name = cause.className.starts_with("Illuminate\\") ? php::shortClass(cause.className) : "";
    if (cause.neverStarted) {
        return "These jobs never started. The worker met another writer's lock while reserving them, and Laravel fails "
               "a job for that. Nothing is wrong with them, and a retry is safe.";
    }
    if (name == "TimeoutExceededException") {
        return "The job ran past its timeout, and its worker was killed. Whatever it had done by then stands, and an "
               "overlap lock that it held is not freed. Raise the timeout, keeping it below retry_after, or split the "
               "work.";
    }
    if (name == "DecryptException") {
        return "The worker could not decrypt the job or a value that it read: APP_KEY has changed. Add the old key to "
               "APP_PREVIOUS_KEYS, restart the workers, and retry.";
    }
    if (name == "ManuallyFailedException") {
        return "The job called fail() on itself.";
    }
    if (cause.message.starts_with("Job is incomplete class")) {
        return "The worker does not know the job's class: it was renamed or removed, or the worker runs older code. "
               "Restart the workers after each deployment.";
    }
    if (name != "MaxAttemptsExceededException" && name != "ModelNotFoundException") {
        return {};
    }
    Examples jobs;
    for (Job& row : workspace.requireFailures().findAll(examples)) {
        jobs.emplace_back(std::move(row), workspace.settings(), workspace.settings().now());
    }
    if (jobs.empty()) {
        return {};
    }
    return name == "ModelNotFoundException" ? explainMissingModel(workspace, jobs)
                                            : explainTooManyAttempts(workspace, jobs);
}

} // namespace qs
