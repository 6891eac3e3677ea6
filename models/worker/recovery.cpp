#include "worker/recovery.h"

#include "base/text.h"
#include "base/words.h"
#include "worker/journal.h"

#include <algorithm>

namespace qs {
namespace {

class JournalRecovery {
public:
    JournalRecovery(Workspace& workspace, Runner& runner, Journal& journal)
        : m_workspace(workspace),
          m_jobs(workspace.requireJobs()),
          m_runner(runner),
          m_journal(journal),
          m_entries(journal.entries()) {}

    std::vector<WorkerEvent> run() {
        std::vector<WorkerEvent> events;
        std::int64_t refunded = 0;
        const auto work = [&] {
            m_lastCommitted = didCommit(m_jobs, witness());
            std::vector<JobId> ids(m_entries.size());
            std::ranges::transform(m_entries, ids.begin(), [](const Journal::Entry& entry) { return entry.claim.id; });
            const std::vector<Job> rows = m_jobs.findAll(ids);
            for (const Journal::Entry& entry : m_entries) {
                const auto row = std::ranges::find(rows, entry.claim.id, &Job::id);
                sort(entry, row == rows.end() ? nullptr : &*row);
            }
            events = settleAttempts(m_workspace, m_finished).events;
            refunded = refundClaims(m_jobs, m_unstarted, true) + refundClaims(m_jobs, m_doubtful, false);
        };
        m_workspace.transaction(work, JobKind::Failed);
        // Should we crash before this, the rows just changed no longer match their entries.
        m_journal.withdraw();
        std::ranges::for_each(m_closed, [&](JobId id) { m_journal.noteClose(id); });
        m_journal.confirm();
        for (WorkerEvent& event : events) {
            event.output = "Finished before a crash.";
        }
        if (refunded > 0) {
            events.push_back({.time = m_workspace.settings().now(),
                              .message = cat("Handed back ", words::count(refunded, "job"),
                                             " that a crashed worker had claimed but not started.")});
        }
        return events;
    }

private:
    static bool wasStarted(const Journal::Entry& entry) {
        return entry.phase != Journal::Phase::Claimed && entry.outcome.kind != Outcome::Kind::Declined;
    }

    /// A job whose row the last transaction removed, if it committed.
    std::optional<Claim> witness() const {
        const auto found = std::ranges::find_if(m_entries, [](const Journal::Entry& entry) {
            return entry.closePending && wasStarted(entry) && entry.outcome.kind != Outcome::Kind::TimedOut &&
                   entry.outcome.kind != Outcome::Kind::Kept;
        });
        return found == m_entries.end() ? std::nullopt : std::optional(found->claim);
    }

    void sort(const Journal::Entry& entry, const Job* row) {
        const bool notOurs =
            (entry.claimPending && m_lastCommitted == false) || (entry.closePending && m_lastCommitted == true);
        // What a running job started may still be running, so its reservation and its locks are left to expire.
        if (notOurs || !row || !entry.claim.matches(row->attempts, row->reservedAt) ||
            entry.phase == Journal::Phase::Started) {
            m_closed.push_back(entry.claim.id);
            return;
        }
        auto task = m_runner.consider(m_workspace, {*row, m_workspace.settings(), m_workspace.settings().now()}).task;
        if (!wasStarted(entry)) {
            (!m_lastCommitted && (entry.claimPending || entry.closePending) ? m_doubtful : m_unstarted)
                .push_back(entry.claim);
            if (task) {
                task->abandon(m_workspace);
            }
        } else if (task) {
            m_finished.emplace_back(
                new Attempt{.task = std::move(task), .claim = entry.claim, .outcome = entry.outcome});
        } else {
            // The entry waits for a worker that has the job's handler.
            return;
        }
        m_closed.push_back(entry.claim.id);
    }

    Workspace& m_workspace;
    JobStore& m_jobs;
    Runner& m_runner;
    Journal& m_journal;
    std::vector<Journal::Entry> m_entries;
    std::optional<bool> m_lastCommitted;
    Attempts m_finished;
    std::vector<Claim> m_unstarted;
    std::vector<Claim> m_doubtful;
    std::vector<JobId> m_closed;
};

} // namespace

std::vector<WorkerEvent> recoverCrashedWorkers(Workspace& workspace, Runner& runner, std::string_view sourceLocation) {
    std::vector<WorkerEvent> events;
    for (const auto& journal : Journal::adoptOrphans(sourceLocation)) {
        std::ranges::move(JournalRecovery(workspace, runner, *journal).run(), std::back_inserter(events));
    }
    return events;
}

} // namespace qs
