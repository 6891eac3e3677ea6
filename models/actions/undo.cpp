#include "actions/undo.h"

#include "actions/action_run.h"
#include "actions/interrupted.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "queue/survey.h"

#include <algorithm>
#include <utility>

namespace qs {
namespace {

/// Workers have gone on since, so the difference is taken back, not the old values.
Batch reverted(Batch batch, const Change::AlteredBatch& altered) {
    const auto& [before, after] = altered;
    if (hasSameCounters(batch, after)) {
        return before;
    }
    batch.total += before.total - after.total;
    batch.pending += before.pending - after.pending;
    batch.failed += before.failed - after.failed;
    const std::set<std::string> earlier(before.failedUuids.begin(), before.failedUuids.end());
    const std::set<std::string> later(after.failedUuids.begin(), after.failedUuids.end());
    std::erase_if(batch.failedUuids,
                  [&](const std::string& uuid) { return earlier.contains(uuid) != later.contains(uuid); });
    std::ranges::set_difference(earlier, later, std::back_inserter(batch.failedUuids));
    batch.cancelledAt = before.cancelledAt == after.cancelledAt ? batch.cancelledAt : before.cancelledAt;
    batch.settleFinish(systemTime());
    return batch;
}

class Undoing {
public:
    explicit Undoing(ActionRun& run) : m_run(run), m_workspace(run.workspace) {}

    /// Returns the number of rows that are back.
    std::size_t revert(const Change& change) {
        std::size_t done = restoreRows(change) + restorePlaces(change.placed);
        const bool countsEffects = change.removed.empty() && done == 0;
        for (const Lock& lock : change.releasedLocks) {
            const bool back =
                m_run.isPreview() || m_workspace.requireLocks().acquire(lock, m_workspace.settings().now());
            done += countsEffects && back ? 1 : 0;
            m_takenLocks += back ? 0 : 1;
        }
        for (const Batch& batch : change.removedBatches) {
            if (m_workspace.requireBatches().find(batch.id)) {
                m_run.skip({.name = batch.id, .reason = std::string(presentReason)});
                continue;
            }
            ++done;
            if (!m_run.isPreview()) {
                m_workspace.requireBatches().restore(batch);
            }
        }
        for (const Change::AlteredBatch& altered : change.alteredBatches) {
            const auto batch = m_workspace.requireBatches().find(altered.before.id);
            done += countsEffects && batch ? 1 : 0;
            if (batch && !m_run.isPreview()) {
                m_workspace.requireBatches().update(reverted(*batch, altered));
            }
        }
        return done;
    }

    /// Whether an earlier undo committed this step just before it was killed.
    bool isBack(const Change& change) const {
        if (!change.removed.empty()) {
            return m_workspace.requireList(change.kind).joinsTransaction() && !stillStored(m_workspace, change).empty();
        }
        return std::ranges::any_of(change.alteredBatches, [&](const Change::AlteredBatch& altered) {
            return hasSameCounters(m_workspace.requireBatches().find(altered.before.id).value_or(Batch()),
                                   altered.before);
        });
    }

    /// Without a transaction, a killed undo has put some of its step's jobs back, on Beanstalkd under new ids.
    void spareJobsThatAreBack(Change& change) const {
        if (change.kind != JobKind::Waiting || change.removed.empty() || m_workspace.requireJobs().joinsTransaction()) {
            return;
        }
        std::multimap<std::pair<std::string_view, std::string_view>, JobId> away;
        for (const Job& row : change.removed) {
            away.emplace(std::pair<std::string_view, std::string_view>(row.queue, row.payload), row.id);
        }
        surveyJobs(m_workspace, JobKind::Waiting, [&](const DecodedJob& job) {
            if (const auto back = away.extract({job.row().queue, job.row().payload})) {
                change.spared.push_back(back.mapped());
            }
        });
    }

    /// Saves the jobs that their store has just refused as a step of their own, for a later undo.
    void keepRefused(ChangeLog& log) {
        if (!m_refused.empty()) {
            m_keptJobs += std::ssize(m_refused);
            log.save({.removed = std::exchange(m_refused, {})});
            log.mark(log.size() - 1, ChangeLog::State::Committed);
        }
    }

    bool hasKeptJobs() const { return m_keptJobs > 0; }

    void warn() const {
        if (hasKeptJobs()) {
            m_run.report.warnings.push_back(
                cat(words::count(m_keptJobs, "job stays", "jobs stay"), " saved. Undo again once that is mended."));
        }
        if (m_takenLocks > 0) {
            m_run.report.warnings.push_back(
                cat(words::count(m_takenLocks, "lock has", "locks have"), " been taken by another job since."));
        }
    }

private:
    std::size_t restoreRows(const Change& change) {
        std::vector<Job> rows = change.removed;
        const std::set<JobId> spared(change.spared.begin(), change.spared.end());
        std::erase_if(rows, [&](const Job& row) { return spared.contains(row.id); });
        if (!rows.empty() && !m_run.isPreview()) {
            const Misses misses = m_workspace.requireList(change.kind).restore(rows);
            for (const auto& [index, reason] : misses) {
                // A failure is missed only for one that has taken its place.
                if (change.kind == JobKind::Waiting && reason != presentReason) {
                    m_refused.push_back(rows.at(index));
                }
            }
            m_run.skipMissed(rows, misses);
        }
        return rows.size();
    }

    std::size_t restorePlaces(const std::vector<Job>& placed) {
        std::map<JobId, const Job*> earlier;
        std::vector<JobId> ids;
        for (const Job& row : placed) {
            earlier.emplace(ids.emplace_back(row.id), &row);
        }
        std::vector<Job> rows = ids.empty() ? std::vector<Job>() : m_workspace.requireJobs().findAll(ids);
        std::erase_if(rows, [&](const Job& row) { return row.attempts != earlier.at(row.id)->attempts; });
        std::vector<Placement> placements;
        for (const Job& row : rows) {
            const Job& was = *earlier.extract(row.id).mapped();
            placements.push_back({&row, was.queue, was.availableAt});
        }
        for (const auto& [id, row] : earlier) {
            m_run.skip({.id = id, .reason = "A worker has taken it since."});
        }
        if (!rows.empty() && !m_run.isPreview()) {
            m_run.skipMissed(rows, m_workspace.requireJobs().place(placements));
        }
        return rows.size();
    }

    ActionRun& m_run;
    Workspace& m_workspace;
    std::vector<Job> m_refused;
    std::int64_t m_keptJobs = 0;
    std::int64_t m_takenLocks = 0;
};

} // namespace

Action undoAction(const History& history, const HistoryEntry& entry, bool evenDoubtful) {
    const auto work = [history, id = entry.id, evenDoubtful](ActionRun& run) {
        using State = ChangeLog::State;
        HistoryEntry undone = history.entryToUndo(id);
        const auto log = history.changesOf(undone);
        if (!log) {
            throw Error("That is being undone in another window or command.");
        }
        const auto mark = [&](std::size_t step, State state) { run.isPreview() ? void() : log->mark(step, state); };
        Undoing undoing(run);
        for (std::size_t step = 0, steps = log->size(); step < steps && !run.hasEnded(); ++step) {
            const State state = log->stateOf(step);
            if (state == State::Abandoned || state == State::Undone) {
                continue;
            }
            Change change = log->read(step);
            if (state == State::Doubtful && !evenDoubtful) {
                for (const Job& row : change.removed) {
                    run.report.skipped.push_back({.id = row.id, .reason = std::string(doubtfulReason)});
                }
                continue;
            }
            if (state == State::Undoing) {
                undoing.spareJobsThatAreBack(change);
            }
            if (state != State::Undoing || !undoing.isBack(change)) {
                mark(step, State::Undoing);
                run.step(1, [&] { return undoing.revert(change); });
                undoing.keepRefused(*log);
            }
            mark(step, State::Undone);
        }
        undoing.warn();
        if (!run.isPreview() && !run.hasEnded() && !undoing.hasKeptJobs()) {
            undone.state = HistoryEntry::State::Undone;
            history.update(undone);
        }
    };
    return {.name = "undo",
            .wording = {"restore", "Restoring", "Restored", entry.noun, entry.plural},
            .explanation = cat("This undoes \"", entry.summary, "\", ", words::relative(entry.at, systemTime()), '.'),
            .work = work};
}

} // namespace qs
