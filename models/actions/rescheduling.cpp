#include "actions/rescheduling.h"

#include "actions/action_run.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace qs {
namespace {

/// Alters the placement, which starts as where the job is, or objects.
using Placer = std::function<Objection(Placement&, JobState, UnixTime now)>;

Action placing(Action action, Placer placer) {
    action.work = [placer = std::move(placer)](ActionRun& run) {
        run.forEachChunk(JobKind::Waiting, run.action.ids, [&](std::vector<Job>& rows) {
            const Moment moment = run.workspace.moment();
            const auto judge = [&](const Job& row, Placement& placement) {
                const JobState state = moment.stateOf(row);
                placement = {&row, row.queue, row.availableAt};
                return state == JobState::Reserved ? Objection(runningReason) : placer(placement, state, moment.now);
            };
            Placement unused;
            run.skipWhere(rows, [&](const Job& row) { return judge(row, unused); });
            if (run.isPreview() || rows.empty()) {
                return;
            }
            std::vector<Placement> placements;
            Change change;
            for (const Job& row : rows) {
                judge(row, placements.emplace_back());
                change.placed.push_back(
                    {.id = row.id, .queue = row.queue, .attempts = row.attempts, .availableAt = row.availableAt});
            }
            if (run.action.undoable) {
                run.save(change);
            }
            run.skipMissed(rows, run.workspace.requireJobs().place(placements));
        });
    };
    return action;
}

} // namespace

Action runNowAction(std::vector<JobId> ids) {
    return placing({.name = "run-now",
                    .wording = {"run", "Readying", "Readied", "job", "", ""},
                    .explanation = "Their delay ends, and the next free worker takes them.",
                    .undoable = true,
                    .ids = std::move(ids)},
                   [](Placement& placement, JobState state, UnixTime now) {
                       placement.availableAt = now;
                       return state == JobState::Delayed ? std::nullopt : Objection("It is due already.");
                   });
}

Action delayAction(std::vector<JobId> ids, Seconds delay) {
    return placing({.name = "delay",
                    .wording = {"delay", "Delaying", "Delayed", "job", "", " for " + words::span(delay)},
                    .explanation = "No worker takes them before then.",
                    .undoable = true,
                    .ids = std::move(ids)},
                   [delay](Placement& placement, JobState, UnixTime now) {
                       placement.availableAt = now + delay;
                       return Objection();
                   });
}

Action moveAction(std::vector<JobId> ids, const std::string& queue) {
    return placing(
        {.name = "move",
         .wording = {"move", "Moving", "Moved", "job", "", " to " + queue},
         .explanation = "They keep their delay and their attempts. A worker must be taking jobs from that queue.",
         .undoable = true,
         .ids = std::move(ids)},
        [queue](Placement& placement, JobState, UnixTime) {
            return std::exchange(placement.queue, queue) == queue ? Objection("It is on that queue already.")
                                                                  : std::nullopt;
        });
}

Action releaseAction(std::vector<JobId> ids) {
    return placing({.name = "release",
                    .wording = {"release", "Releasing", "Released", "expired reservation"},
                    .explanation = "The jobs are ready again. The attempt that was cut short still counts.",
                    .ids = std::move(ids)},
                   [](Placement& placement, JobState state, UnixTime now) {
                       placement.availableAt = std::min(placement.availableAt, now);
                       return state == JobState::Expired ? std::nullopt : Objection("It has no expired reservation.");
                   });
}

std::string checkedQueueName(std::string_view name) {
    constexpr std::size_t longestName = 255;
    name = trimmed(name);
    if (name.empty() || name.size() > longestName || contains(name, ",") || printable(name) != name) {
        throw Error("A queue's name has 1 to 255 characters, and no comma or control code.");
    }
    return std::string(name);
}

} // namespace qs
