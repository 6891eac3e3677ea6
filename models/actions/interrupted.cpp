#include "actions/interrupted.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "queue/glance.h"
#include "queue/survey.h"

#include <algorithm>

namespace qs {
namespace {

using StepState = ChangeLog::State;

/// Returns the number of failures that it forgot.
std::int64_t finishRetry(Workspace& workspace, const Change& change) {
    std::map<std::string, JobId, std::less<>> byUuid;
    std::vector<JobId> pushed;
    for (const Job& row : change.retried) {
        if (!change.pushConfirmed) {
            byUuid.emplace(row.failure->uuid, row.id);
        } else if (std::ranges::count(change.spared, row.id) == 0) {
            pushed.push_back(row.id);
        }
    }
    // A failure whose job is not found may have run already. It stays, since a second run is better than none.
    if (!byUuid.empty()) {
        surveyJobs(workspace, JobKind::Waiting, [&](const DecodedJob& job) {
            if (const auto found = byUuid.find(glance::uuid(job)); found != byUuid.end()) {
                pushed.push_back(byUuid.extract(found).mapped());
            }
        });
    }
    std::int64_t forgotten = 0;
    workspace.transaction([&] {
        const std::vector<Job> rows = workspace.requireFailures().findAll(pushed);
        forgotten = std::ssize(rows) - std::ssize(workspace.requireFailures().removeAll(rows));
    });
    return forgotten;
}

bool workersMayHaveTaken(Workspace& workspace, const Change& change) {
    const Moment moment = workspace.moment();
    const auto isDue = [&](const Job& row) { return moment.isClaimable(row.reservedAt, row.availableAt); };
    if (change.kind == JobKind::Failed || !change.witness || !std::ranges::all_of(change.removed, isDue)) {
        return false;
    }
    const auto witness = workspace.requireJobs().find(*change.witness);
    return !witness || moment.stateOf(*witness) == JobState::Reserved;
}

StepState judgeStep(Workspace& workspace, const Change& change, ChangeLog& log) {
    if (change.removed.empty()) {
        const bool untouched = std::ranges::any_of(change.alteredBatches, [&](const Change::AlteredBatch& altered) {
            const auto batch = workspace.requireBatches().find(altered.before.id);
            return batch && hasSameCounters(*batch, altered.before);
        });
        return untouched ? StepState::Abandoned : StepState::Committed;
    }
    const std::vector<JobId> present = stillStored(workspace, change);
    if (present.size() == change.removed.size() ||
        (!present.empty() && workspace.requireList(change.kind).joinsTransaction())) {
        return StepState::Abandoned;
    }
    if (!present.empty()) {
        log.save({.spared = present});
    }
    return workersMayHaveTaken(workspace, change) ? StepState::Doubtful : StepState::Committed;
}

std::int64_t rowsChangedIn(ChangeLog& log) {
    std::size_t rows = 0;
    for (std::size_t step = 0; step < log.size(); ++step) {
        const Change change = log.stateOf(step) == StepState::Abandoned ? Change() : log.read(step);
        rows += change.removed.empty()
                    ? change.placed.size() + change.releasedLocks.size() + change.removedBatches.size() +
                          change.alteredBatches.size()
                    : change.removed.size() - std::set(change.spared.begin(), change.spared.end()).size();
    }
    return static_cast<std::int64_t>(rows);
}

} // namespace

bool hasSameCounters(const Batch& one, const Batch& other) {
    const auto counters = [](const Batch& batch) {
        return std::tuple(batch.total, batch.pending, batch.failed, batch.failedUuids.size(), batch.cancelledAt,
                          batch.finishedAt);
    };
    return counters(one) == counters(other);
}

std::vector<JobId> stillStored(Workspace& workspace, const Change& change) {
    std::map<JobId, const Job*> saved;
    std::vector<JobId> ids;
    for (const Job& row : change.removed) {
        saved.emplace(ids.emplace_back(row.id), &row);
    }
    std::vector<JobId> present;
    for (const Job& row : ids.empty() ? std::vector<Job>() : workspace.requireList(change.kind).findAll(ids)) {
        // A table can give an id out again.
        if (readEnvelope(row.payload).uuid() == readEnvelope(saved.at(row.id)->payload).uuid()) {
            present.push_back(row.id);
        }
    }
    return present;
}

std::vector<std::string> finishInterrupted(Workspace& workspace, const History& history) {
    std::vector<std::string> notices;
    std::vector<HistoryEntry> entries;
    try {
        entries = history.unsettled();
    } catch (const Error&) {
        // With no folder for the history, nothing has been left in it.
        return {};
    }
    for (HistoryEntry& entry : entries) {
        const auto log = history.changesOf(entry);
        if (!log) {
            continue;
        }
        if (log->hasOpenStep()) {
            const std::size_t step = log->size() - 1;
            const Change change = log->read(step);
            if (const std::int64_t forgotten = change.retried.empty() ? 0 : finishRetry(workspace, change);
                forgotten > 0) {
                notices.push_back(cat("An interrupted retry had already queued ", words::count(forgotten, "failed job"),
                                      ", now removed from the failures."));
            }
            log->mark(step, judgeStep(workspace, change, *log));
        }
        if (entry.saved) {
            entry.done = rowsChangedIn(*log);
            entry.saved = entry.done > 0;
        }
        history.end(entry, *log);
    }
    return notices;
}

} // namespace qs
