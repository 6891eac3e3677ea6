#include "worker/shift.h"

#include "base/error.h"

/// The half of a shift that writes: one round's transaction, and what follows when its end is in doubt.
namespace qs {

std::vector<WorkerEvent> Shift::write(const std::vector<Attempt*>& renewals, bool mayClaim) {
    if (std::exchange(m_lastWriteFailed, true) && !renewals.empty()) {
        // An outcome that the database refuses must not cost the running jobs their reservations.
        m_workspace.jobsTransaction([&] { renew(renewals); });
        m_journal.flush();
    }
    Changes changes;
    bool committing = false;
    const auto work = [&] {
        changes.settled = settleAttempts(m_workspace, m_finished);
        renew(renewals);
        changes.claimed = mayClaim ? claim() : Attempts();
        refundClaims(m_workspace.requireJobs(), claimsOf(m_refunds), true);
        noteClosingWork();
        m_journal.flush();
        committing = true;
    };
    try {
        transact(work);
    } catch (...) {
        m_finder.rewind();
        if (committing) {
            m_doubt = std::move(changes);
        } else {
            m_journal.withdraw();
        }
        throw;
    }
    m_lastWriteFailed = false;
    dropLost(changes.claimed);
    m_journal.confirm();
    for (Attempt* attempt : renewals) {
        attempt->reservedAt = attempt->claim.renewedAt;
    }
    closeWrittenWork();
    m_jobsTaken += std::ssize(changes.claimed);
    prepareConfirmed(changes.claimed);
    for (const auto& attempt : changes.claimed) {
        attempt->claimedAt = Steady::now();
    }
    m_moreToRead = changes.claimed.empty();
    m_pool.add(std::move(changes.claimed));
    m_pool.outcomesWritten();
    if (!mayClaim) {
        m_finder.lookAgain();
    }
    return std::move(changes.settled.events);
}

/// Most rounds of a broker's PHP jobs have no need of the database.
void Shift::transact(const std::function<void()>& work) {
    const auto fails = [](const auto& attempt) {
        return attempt->outcome.kind == Outcome::Kind::Failed ||
               attempt->outcome.kind == Outcome::Kind::FailedAndReleased;
    };
    m_runner.writesOnlyFailures() && std::ranges::none_of(m_finished, fails)
        ? m_workspace.jobsTransaction(work)
        : m_workspace.transaction(work, JobKind::Failed);
}

void Shift::dropLost(Attempts& claimed) {
    for (const JobId id : m_broker ? m_broker->takeLostClaims() : std::set<JobId>()) {
        m_journal.noteClose(id);
        std::erase_if(claimed, [&](const auto& attempt) { return attempt->claim.id == id; });
        m_finder.lookAgain();
    }
}

/// In a broker a job is ours only after the commit. A lock taken before that could turn away the worker that wins it.
void Shift::prepareConfirmed(Attempts& claimed) {
    if (!m_broker || m_runner.writesOnlyFailures() || claimed.empty()) {
        return;
    }
    try {
        m_workspace.transaction(
            [&] { std::ranges::for_each(claimed, [&](const auto& attempt) { attempt->task->prepare(m_workspace); }); });
    } catch (const Error&) {
        m_lateError = std::current_exception();
        std::ranges::move(std::exchange(claimed, {}), std::back_inserter(m_refunds));
    }
}

void Shift::renew(const std::vector<Attempt*>& renewals) {
    JobStore& jobs = m_workspace.requireJobs();
    UnixTime now = m_workspace.settings().now();
    std::vector<Claim> claims;
    for (const Attempt* attempt : renewals) {
        // After the clock is set back, an earlier time would make the row look like another worker's.
        now = std::max(now, claims.emplace_back(attempt->claim).renewedAt);
    }
    jobs.renew(idsStillHeld(jobs, claims), now);
    for (Attempt* attempt : renewals) {
        m_journal.noteRenewal(attempt->claim.id, attempt->claim.renewedAt = now);
    }
}

Attempts Shift::claim() {
    // Jobs about to be handed back are still reserved here, and later ones must not overtake them.
    if (!m_refunds.empty()) {
        return {};
    }
    JobFinder::Found found = m_finder.find(m_workspace, m_signals, room(), jobsAllowed());
    std::vector<JobId> ids;
    ids.reserve(found.jobs.size());
    for (const auto& attempt : found.jobs) {
        ids.push_back(attempt->claim.id);
        m_journal.noteClaim(attempt->claim);
        if (!m_broker) {
            attempt->task->prepare(m_workspace);
        }
    }
    m_workspace.requireJobs().reserve(ids, found.jobs.empty() ? 0 : found.jobs.front()->claim.reservedAt);
    if (found.blockedLane) {
        m_pool.takeBack(*found.blockedLane + 1, m_refunds);
    }
    return std::move(found.jobs);
}

/// Whatever that transaction claimed has gone stale by now, and is handed back.
std::vector<WorkerEvent> Shift::resolveDoubt() {
    JobStore& jobs = m_workspace.requireJobs();
    std::optional<bool> committed;
    transact([&] {
        committed = didCommit(jobs, m_doubt->settled.witness);
        if (committed != false) {
            refundClaims(jobs, claimsOf(m_doubt->claimed), committed == true || m_broker);
        }
        if (committed != false && !m_broker) {
            std::ranges::for_each(m_doubt->claimed, [&](const auto& attempt) { attempt->task->abandon(m_workspace); });
        }
    });
    dropLost(m_doubt->claimed);
    m_journal.withdraw();
    std::vector<WorkerEvent> events;
    if (committed == true) {
        noteClosingWork();
        m_journal.confirm();
        events = std::move(m_doubt->settled.events);
        closeWrittenWork();
        m_pool.outcomesWritten();
    }
    m_doubt.reset();
    return events;
}

void Shift::noteClosingWork() {
    for (const Attempts* closed : {&m_finished, &m_refunds}) {
        std::ranges::for_each(*closed, [&](const auto& attempt) { m_journal.noteClose(attempt->claim.id); });
    }
}

void Shift::closeWrittenWork() {
    std::ranges::for_each(m_finished, [&](const auto& attempt) { m_finder.learn(*attempt); });
    if (!m_refunds.empty()) {
        m_finder.rewind();
    }
    m_jobsTaken -= std::ssize(m_refunds);
    if (!m_finished.empty() || !m_refunds.empty()) {
        m_lastLookStarted = false;
        m_workedAt = Steady::now();
        if (m_intake) {
            m_intake->expectMore();
        }
    }
    m_finished.clear();
    m_refunds.clear();
}

} // namespace qs
