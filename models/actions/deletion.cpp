#include "actions/deletion.h"

#include "actions/action_run.h"
#include "actions/aftermath.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace qs {
namespace {

Action deletion(JobKind kind, std::vector<JobId> ids, bool settles) {
    const auto work = [kind, settles](ActionRun& run) {
        Workspace& workspace = run.workspace;
        JobList& list = workspace.requireList(kind);
        Aftermath aftermath(workspace, kind, settles ? std::span(run.action.ids) : std::span<const JobId>(),
                            run.isPreview());
        run.forEachChunk(kind, run.action.ids, [&](std::vector<Job>& rows) {
            const Moment moment = workspace.moment();
            run.skipWhere(rows, [&](const Job& row) {
                return moment.stateOf(row) == JobState::Reserved ? Objection(runningReason) : std::nullopt;
            });
            std::vector<JobId> spared;
            if (!run.isPreview() && !rows.empty()) {
                Change removal{.kind = kind, .removed = std::move(rows), .witness = run.nextId()};
                run.save(removal);
                rows = std::move(removal.removed);
                spared = run.skipMissed(rows, list.removeAll(rows));
            }
            Change effects = settles ? aftermath.plan(rows) : Change();
            effects.spared = std::move(spared);
            if (!run.isPreview() && (effects.isUndoable() || !effects.spared.empty())) {
                run.save(effects);
                applyEffects(workspace, effects);
            }
        });
        std::ranges::move(aftermath.warnings(), std::back_inserter(run.report.warnings));
    };
    return {.name = "delete",
            .wording = {"delete", "Deleting", "Deleted", std::string(nounOf(kind))},
            .destructive = true,
            .undoable = true,
            .ids = std::move(ids),
            .work = work};
}

} // namespace

Action deleteAction(JobKind kind, std::vector<JobId> ids) {
    return deletion(kind, std::move(ids), true);
}

Action deleteCopiesAction(JobKind kind, std::vector<JobId> ids) {
    Action action = deletion(kind, std::move(ids), false);
    action.explanation = "Each has a twin that stays on the queue.";
    return action;
}

Action clearQueueAction(Workspace& workspace, const std::string& queue) {
    std::vector<JobId> ids;
    workspace.requireJobs().scan({.queue = queue, .detail = Detail::Columns}, [&](const std::vector<Job>& slice) {
        for (const Job& row : slice) {
            if (row.queue == queue) {
                ids.push_back(row.id);
            }
        }
        return true;
    });
    Action action = deleteAction(JobKind::Waiting, std::move(ids));
    action.name = "clear";
    action.wording.tail = " of " + queue;
    if (!workspace.brokers().empty() && !workspace.settings().unseenJobs.empty()) {
        CountsByQueue counts;
        workspace.requireJobs().count(workspace.moment(), counts);
        if (const std::int64_t unlisted = counts[queue].waiting() - std::ssize(action.ids); unlisted > 0) {
            throw Error(cat("Nothing was deleted, because ", words::count(unlisted, "job"), " of ", queue,
                            " cannot be listed."),
                        workspace.settings().unseenJobs);
        }
    }
    return action;
}

std::vector<JobId> failuresOlderThan(Workspace& workspace, Seconds age) {
    const UnixTime before = workspace.settings().now() - age;
    std::vector<JobId> ids;
    workspace.requireFailures().scan({.detail = Detail::Columns}, [&](const std::vector<Job>& slice) {
        for (const Job& row : slice) {
            if (row.failure->failedAt && row.failure->failedAt <= before) {
                ids.push_back(row.id);
            }
        }
        return true;
    });
    return ids;
}

} // namespace qs
