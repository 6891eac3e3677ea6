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
        : m_workspace(workspace), m_runner(runner), m_journal(journal), m_entries(journal.entries()) {}

    std::vector<WorkerEvent> run() {
        m_workspace.transaction([&] {
            m_lastCommitted = lastTransactionCommitted();
            std::ranges::for_each(m_entries, [&](const Journal::Entry& entry) { recover(entry); });
        });
        // Should we crash before this, the rows just changed no longer match their entries.
        m_journal.withdraw();
        std::ranges::for_each(m_closed, [&](JobId id) { m_journal.noteClose(id); });
        m_journal.confirm();
        if (m_refunded > 0) {
            m_events.push_back({.time = m_workspace.settings().now(),
                                .message = cat("Handed back ", words::count(m_refunded, "job"),
                                               " that a crashed worker had claimed but not started.")});
        }
        return std::move(m_events);
    }

private:
    std::optional<Job> rowStillHeld(const Journal::Entry& entry) const {
        auto row = m_workspace.requireJobs().find(entry.claim.id);
        const bool held = row && row->attempts == entry.claim.attempts && row->reservedAt >= entry.claim.reservedAt &&
                          row->reservedAt <= entry.renewedAt;
        return held ? row : std::nullopt;
    }

    /// A crash between a commit and its note leaves that open, unless the commit also removed a finished job.
    std::optional<bool> lastTransactionCommitted() const {
        const auto witness = std::ranges::find_if(m_entries, [](const Journal::Entry& entry) {
            return entry.closePending && entry.phase == Journal::Phase::Finished &&
                   entry.outcome.kind != Outcome::Kind::TimedOut;
        });
        return witness == m_entries.end() ? std::nullopt : std::optional(!rowStillHeld(*witness));
    }

    void recover(const Journal::Entry& entry) {
        const bool notOurs =
            (entry.claimPending && m_lastCommitted == false) || (entry.closePending && m_lastCommitted == true);
        const auto row = notOurs ? std::nullopt : rowStillHeld(entry);
        if (!row) {
            m_closed.push_back(entry.claim.id);
            return;
        }
        const Attempt attempt{.task = m_runner.consider(m_workspace, *row).task,
                              .claim = {row->id, row->attempts, *row->reservedAt},
                              .outcome = entry.outcome};
        if (entry.phase == Journal::Phase::Finished) {
            // Without its handler the entry waits for a worker that has one.
            if (attempt.task) {
                m_events.push_back(settleAttempt(m_workspace, attempt));
                m_events.back().output = "Finished before a crash.";
                m_closed.push_back(row->id);
            }
            return;
        }
        if (entry.phase == Journal::Phase::Claimed && !m_lastCommitted && (entry.claimPending || entry.closePending)) {
            // It may be another worker's claim from the same second, so the reservation is left to expire.
            m_workspace.requireJobs().amend(attempt.claim, row->attempts - 1, row->reservedAt);
        } else if (entry.phase == Journal::Phase::Claimed) {
            refundClaim(m_workspace, attempt.claim);
            ++m_refunded;
        }
        if (attempt.task) {
            attempt.task->abandon(m_workspace);
        }
        m_closed.push_back(row->id);
    }

    Workspace& m_workspace;
    Runner& m_runner;
    Journal& m_journal;
    std::vector<Journal::Entry> m_entries;
    std::optional<bool> m_lastCommitted;
    std::vector<JobId> m_closed;
    std::int64_t m_refunded = 0;
    std::vector<WorkerEvent> m_events;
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
