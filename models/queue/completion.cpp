#include "queue/completion.h"

#include "base/error.h"
#include "base/text.h"

namespace qs {

Completion::Completion(Workspace& workspace, const JobClasses& classes, const Payload& payload)
    : m_classes(classes), m_payload(payload) {
    if (!payload.command) {
        return;
    }
    const php::Value& command = *payload.command;
    findUniqueLock(workspace);
    checkBatch(workspace);
    checkChain(workspace, command);
    checkCallbacks(workspace, command["chainCatchCallbacks"], "its chain's catch callback");
    checkCallbacks(workspace, command["failureCallbacks"], "its catch callback");
    if (!command["debounceOwner"].text.empty()) {
        throw Error("It is debounced, which needs PHP.");
    }
}

void Completion::succeed(Workspace& workspace) const {
    if (!m_payload.command) {
        return;
    }
    if (!m_untilProcessing) {
        releaseUniqueLock(workspace);
    }
    if (auto next = nextLink(*m_payload.command)) {
        Dispatcher(workspace, m_classes).dispatch(follower(std::move(*next)));
    }
    recordInBatch(workspace, true);
}

void Completion::fail(Workspace& workspace) const {
    if (!m_payload.command) {
        return;
    }
    if (!m_untilProcessing) {
        releaseUniqueLock(workspace);
    }
    recordInBatch(workspace, false);
    dispatchCallbacks(workspace, (*m_payload.command)["chainCatchCallbacks"]);
    dispatchCallbacks(workspace, (*m_payload.command)["failureCallbacks"]);
}

void Completion::discard(Workspace& workspace) const {
    releaseUniqueLock(workspace);
    recordInBatch(workspace, true);
}

void Completion::releaseUniqueLock(Workspace& workspace) const {
    if (!m_uniqueKey.empty()) {
        workspace.requireLocks().release(
            m_uniqueKey, m_uniqueOwner.empty() ? std::nullopt : std::optional<std::string_view>(m_uniqueOwner));
    }
}

void Completion::findUniqueLock(Workspace& workspace) {
    const php::Value& command = *m_payload.command;
    const std::string name = handlerNameOf(command);
    const LockedJob job{name, callableOf(command) ? name : m_payload.displayName()};
    const auto declared = m_classes.find(name);
    const Uniqueness* unique =
        declared != m_classes.end() && declared->second.unique ? &*declared->second.unique : nullptr;

    const auto [stated, store, owner] = statedUniqueLock(m_payload);
    if (stated.empty() && !unique) {
        return;
    }
    if (!store.empty() && store != workspace.settings().cacheStore) {
        throw Error(cat("Its unique lock is in the cache store \"", store, "\", which is not open."));
    }
    workspace.requireLocks();
    const Settings& settings = workspace.settings();
    m_uniqueKey = stated.empty() ? uniqueLockKey(settings, job, unique->id.fill(command)) : cacheKey(settings, stated);
    m_uniqueOwner = owner;
    m_untilProcessing = (unique && unique->untilProcessing) || m_payload.envelope["uniqueUntilProcessing"].isTrue();
}

void Completion::checkBatch(Workspace& workspace) {
    if (m_payload.batchId().empty()) {
        return;
    }
    // A batch that was pruned is skipped, as in Laravel.
    const auto batch = workspace.requireBatches().find(m_payload.batchId());
    const php::Value options = batch ? batch->readOptions() : php::Value();
    for (const std::string_view list : {"progress", "then", "finally", "catch", "failure"}) {
        checkCallbacks(workspace, options[list], cat("its batch's ", list, " callback"));
    }
}

void Completion::checkChain(Workspace& workspace, const php::Value& command) {
    // The first link is tried with all that it will carry; for the others that would take quadratic time.
    if (auto next = nextLink(command)) {
        checkJob(workspace, follower(std::move(*next)), "a later link of its chain");
        for (php::Value& link : chainOf(command)) {
            checkJob(workspace, follower({.command = std::move(link)}), "a later link of its chain");
        }
    }
}

void Completion::checkCallbacks(Workspace& workspace, const php::Value& callbacks, std::string_view role) {
    for (const php::Entry& callback : callbacks.entries) {
        auto job = jobOfCallback(callback.value);
        if (!job) {
            throw Error(cat("PHP is needed for ", role, ", which is ",
                            contains(callback.value.text, "Closure") ? "a closure." : "not a job."));
        }
        checkJob(workspace, follower(std::move(*job)), role);
    }
}

void Completion::checkJob(Workspace& workspace, const OutgoingJob& job, std::string_view role) {
    if (const std::string name = handlerNameOf(job.command); !m_classes.contains(name)) {
        throw Error(cat("There is no handler for ", name, ", ", role, '.'));
    }
    m_followerQueues.push_back(Dispatcher(workspace, m_classes).rehearse(job));
}

OutgoingJob Completion::follower(OutgoingJob job) const {
    if (m_payload.encrypted) {
        job.encryptedLike = m_payload.envelope["data"]["command"].text;
    }
    return job;
}

void Completion::recordInBatch(Workspace& workspace, bool succeeded) const {
    auto batch = m_payload.batchId().empty() ? std::nullopt : workspace.requireBatches().find(m_payload.batchId());
    if (!batch) {
        return;
    }
    const php::Value options = batch->readOptions();
    const UnixTime now = workspace.settings().now();
    const auto due = succeeded ? batch->recordSuccess(m_payload.uuid(), now)
                               : batch->recordFailure(m_payload.uuid(), options["allowFailures"].isTrue(), now);
    workspace.requireBatches().update(*batch);
    for (const std::string_view list : due) {
        dispatchCallbacks(workspace, options[list]);
    }
}

void Completion::dispatchCallbacks(Workspace& workspace, const php::Value& callbacks) const {
    for (const php::Entry& callback : callbacks.entries) {
        if (auto job = jobOfCallback(callback.value)) {
            Dispatcher(workspace, m_classes).push(follower(std::move(*job)));
        }
    }
}

} // namespace qs
