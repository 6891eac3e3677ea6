#include "actions/batch_actions.h"

#include "actions/action_run.h"
#include "actions/aftermath.h"
#include "actions/interrupted.h"
#include "base/text.h"
#include "base/words.h"
#include "queue/batch_census.h"

namespace qs {
namespace {

using BatchChanger = std::function<Objection(Batch, Change&)>;

void forEachBatch(ActionRun& run, const BatchChanger& change) {
    run.forEachName(
        [&](const std::string& id, Change& whole) {
            auto batch = run.workspace.requireBatches().find(id);
            return batch ? change(std::move(*batch), whole) : Objection(goneReason);
        },
        [&](const Change& whole) { applyEffects(run.workspace, whole); });
}

void alterBatch(Change& change, Batch before, Batch after) {
    before.options = after.options = {};
    change.alteredBatches.push_back({std::move(before), std::move(after)});
}

std::map<std::string, CountedBatch> countedById(Workspace& workspace, const std::vector<std::string>& ids) {
    const std::set<std::string> wanted(ids.begin(), ids.end());
    std::vector<Batch> batches = workspace.requireBatches().all();
    std::erase_if(batches, [&](const Batch& batch) { return !wanted.contains(batch.id); });
    std::map<std::string, CountedBatch> byId;
    for (CountedBatch& counted : countMembers(workspace, std::move(batches))) {
        byId[counted.batch.id] = std::move(counted);
    }
    return byId;
}

Action batchAction(std::string name, Wording wording, std::string explanation, std::vector<std::string> ids,
                   std::function<void(ActionRun&)> work) {
    wording.noun = "batch";
    wording.plural = "batches";
    const bool destructive = wording.verb != "repair";
    return {.name = std::move(name),
            .wording = std::move(wording),
            .explanation = std::move(explanation),
            .destructive = destructive,
            .undoable = true,
            .names = std::move(ids),
            .work = std::move(work)};
}

} // namespace

Action cancelBatchesAction(std::vector<std::string> ids) {
    return batchAction(
        "batch cancel", {"cancel", "Cancelling", "Cancelled"},
        "Queued jobs still run, unless they check for this or use SkipIfBatchCancelled. No callback runs now.",
        std::move(ids), [](ActionRun& run) {
            forEachBatch(run, [&](Batch batch, Change& change) -> Objection {
                if (batch.finishedAt || batch.cancelledAt) {
                    return batch.cancelledAt ? "It is cancelled already." : "It has finished.";
                }
                Batch after = batch;
                after.cancelledAt = after.finishedAt = run.workspace.settings().now();
                alterBatch(change, std::move(batch), std::move(after));
                return std::nullopt;
            });
        });
}

Action repairBatchesAction(std::vector<std::string> ids) {
    return batchAction("batch repair", {"repair", "Repairing", "Repaired"},
                       "The counters are set from the jobs that are queued or failed now. Jobs that are gone count as "
                       "done, and do not run.",
                       std::move(ids), [](ActionRun& run) {
                           constexpr std::size_t mostWarnings = 10;
                           const auto byId = countedById(run.workspace, run.action.names);
                           forEachBatch(run, [&](Batch batch, Change& change) -> Objection {
                               const auto counted = byId.find(batch.id);
                               if (counted == byId.end() || counted->second.running > 0 ||
                                   !hasSameCounters(counted->second.batch, batch)) {
                                   return "Its jobs are running, so they cannot be counted now.";
                               }
                               if (!counted->second.unknown.empty()) {
                                   return counted->second.unknown;
                               }
                               Batch after = counted->second.repaired(run.workspace.settings().now());
                               if (hasSameCounters(after, batch)) {
                                   return "Its counters are right.";
                               }
                               if (run.report.warnings.size() < mostWarnings) {
                                   run.report.warnings.emplace_back(
                                       trimmed(cat(batch.title(), " goes from ", words::number(batch.pending), " to ",
                                                   words::count(after.pending, "pending job"),
                                                   after.finishedAt && !batch.finishedAt ? ", and finishes. " : ". ",
                                                   callbacksPassedOver(batch, after))));
                               }
                               alterBatch(change, std::move(batch), std::move(after));
                               return std::nullopt;
                           });
                       });
}

Action deleteBatchesAction(std::vector<std::string> ids) {
    return batchAction("batch delete", {"delete", "Deleting", "Deleted"}, "Their failed jobs stay.", std::move(ids),
                       [](ActionRun& run) {
                           const auto byId = countedById(run.workspace, run.action.names);
                           forEachBatch(run, [&](Batch batch, Change& change) -> Objection {
                               const auto counted = byId.find(batch.id);
                               if (counted == byId.end() || counted->second.queued > 0) {
                                   return "It still has jobs on a queue, which would look for it.";
                               }
                               if (!counted->second.unknown.empty() && !batch.finishedAt && batch.waitingJobs() > 0) {
                                   return "It may still have jobs on a queue. " + counted->second.unknown;
                               }
                               change.removedBatches.push_back(std::move(batch));
                               return std::nullopt;
                           });
                       });
}

std::vector<JobId> failuresOfBatches(Workspace& workspace, const std::vector<std::string>& ids) {
    std::vector<JobId> failures;
    for (const auto& [id, counted] : countedById(workspace, ids)) {
        std::set<JobId> rows;
        std::ranges::transform(counted.failures, std::inserter(rows, rows.end()), &CountedBatch::FailedMember::id);
        // The batch also knows those whose payload cannot be decrypted here.
        for (const std::string& uuid : std::ssize(rows) < std::ssize(counted.batch.failedUuids) && workspace.failures()
                                           ? std::span(counted.batch.failedUuids)
                                           : std::span<const std::string>()) {
            if (!counted.retriedUuids.contains(uuid)) {
                std::ranges::copy(workspace.failures()->idsOfUuid(uuid).value_or(std::vector<JobId>()),
                                  std::inserter(rows, rows.end()));
            }
        }
        failures.insert(failures.end(), rows.begin(), rows.end());
    }
    return failures;
}

std::vector<std::string> batchesOlderThan(Workspace& workspace, Seconds age, bool unfinished) {
    const UnixTime before = workspace.settings().now() - age;
    std::vector<std::string> ids;
    for (const Batch& batch : workspace.requireBatches().all()) {
        if (batch.finishedAt ? batch.finishedAt <= before : unfinished && batch.createdAt <= before) {
            ids.push_back(batch.id);
        }
    }
    return ids;
}

} // namespace qs
