#include "worker/shift.h"

#include "base/text.h"
#include "base/words.h"

namespace qs {

using namespace std::chrono_literals;

Shift::Shift(Workspace& workspace, Runner& runner, RunnerPool& pool, Journal& journal, const EngineOptions& options)
    : m_workspace(workspace),
      m_runner(runner),
      m_pool(pool),
      m_journal(journal),
      m_options(options),
      m_queues(options.queues.empty() ? std::vector{workspace.settings().defaultQueue} : options.queues),
      m_broker(workspace.requireJobs().broker()),
      m_finder(runner, m_queues),
      m_scaler(static_cast<std::size_t>(options.concurrency), static_cast<std::size_t>(options.maxConcurrency)) {
    if (m_broker && m_broker->mustReceive()) {
        const bool takesAll = std::ranges::count(m_queues, everyQueue) > 0;
        m_intake.emplace(*m_broker, takesAll ? m_broker->queuesToWork() : m_queues,
                         !options.stopWhenEmpty && options.maxTime == 0 && options.maxIdle == 0);
    }
    m_pool.setWidth(m_scaler.width());
    m_runner.setWidth(m_scaler.width());
}

std::vector<WorkerEvent> Shift::round(bool mayClaim) {
    if (m_lateError) {
        std::rethrow_exception(std::exchange(m_lateError, nullptr));
    }
    m_moreToRead = m_doubt.has_value();
    if (m_doubt) {
        return resolveDoubt();
    }
    checkLimits();
    m_readiness = m_runner.readiness();
    mayClaim = mayClaim && m_reasonToStop.empty();
    collect(mayClaim);
    mayClaim = mayClaim && m_readiness.ready;
    if (mayClaim && m_scaler.wantsALook(Steady::now())) {
        scale();
    }
    const Moment moment = m_workspace.moment();
    const auto renewals = m_pool.unfinishedReservedBy(moment.now - std::max<Seconds>(1, moment.retryAfter / 3));

    const bool mustWrite = !m_finished.empty() || !m_refunds.empty() || !renewals.empty();
    const Room free = room();
    // While every runner is busy the database is left alone, so that a job can have it to itself.
    mayClaim = mayClaim && (free.idle > 0 || (mustWrite && free.quick > 0)) && jobsAllowed() > 0;
    if (mayClaim) {
        noticeChanges();
        mayClaim = m_reasonToStop.empty();
    }
    const bool wantsJobs = mayClaim && !mustWrite && free.waiting.empty();
    if (wantsJobs && m_intake && m_intake->receive(std::min(free.idle, jobsAllowed()), m_signals, holdsNothing())) {
        m_finder.rewind();
    }
    if (mustWrite || (wantsJobs && seesWork())) {
        return write(renewals, mayClaim);
    }
    if (mayClaim && m_options.stopWhenEmpty && m_finder.isExhausted() && holdsNothing() &&
        (!m_intake || m_intake->isSurelyEmpty())) {
        // Jobs passed over earlier may have come due, so only a whole pass that finds nothing means empty.
        m_reasonToStop = std::exchange(m_lastLookStarted, true) ? "there is nothing more to run" : "";
        m_finder.rewind();
        m_moreToRead = true;
    }
    return {};
}

bool Shift::holdsNothing() const {
    return m_finished.empty() && m_refunds.empty() && !m_doubt && m_pool.isEmpty();
}

void Shift::collect(bool mayClaim) {
    m_pool.takeFinished(m_finished);
    for (auto& attempt : m_finished) {
        if (attempt->outcome.kind == Outcome::Kind::Declined) {
            m_refunds.push_back(std::move(attempt));
        }
    }
    std::erase(m_finished, nullptr);
    m_pool.takeBack(mayClaim ? noLane : 0, m_refunds);
    if (m_readiness.workerSignals) {
        obey(*m_readiness.workerSignals);
    }
}

Room Shift::room() {
    Room free = m_pool.room();
    free.quick = !m_broker || m_broker->refundsFreely() ? free.quick : 0;
    return free;
}

std::size_t Shift::jobsAllowed() const {
    return m_options.maxJobs == 0
               ? noLane
               : static_cast<std::size_t>(std::max<std::int64_t>(0, m_options.maxJobs - m_jobsTaken));
}

void Shift::noticeChanges() {
    const std::int64_t token = m_workspace.changeToken();
    const UnixTime now = m_workspace.settings().now();
    const bool written = std::exchange(m_changeToken, token) != token;
    const bool ticked = std::exchange(m_second, now) != now;
    // On a server, a row with a lower id can be committed later.
    if (ticked || (written && m_finder.isExhausted())) {
        m_finder.rewindIfCheap();
    }
    if (written) {
        m_finder.lookAgain();
    }
    if (!m_readiness.workerSignals && (ticked || (written && Steady::now() - m_signalsReadAt > 250ms))) {
        m_signalsReadAt = Steady::now();
        obey(readWorkerSignals(m_workspace, m_queues));
    }
}

void Shift::obey(WorkerSignals current) {
    m_restartAtStart = m_restartAtStart.value_or(current.restart);
    if (current.restart != m_restartAtStart) {
        m_reasonToStop = "queue:restart asked for it";
    }
    if (current != m_signals) {
        m_signals = std::move(current);
        m_pool.takeBack(0, m_refunds);
        m_finder.rewind();
    }
}

bool Shift::seesWork() {
    const bool seen = !m_finder.isExhausted() && m_finder.seesWork(m_workspace, m_signals);
    m_moreToRead = !seen && !m_finder.isExhausted();
    return seen;
}

void Shift::checkLimits() {
    if (m_options.maxTime > 0 && Steady::now() - m_startedAt >= std::chrono::seconds(m_options.maxTime)) {
        m_reasonToStop = cat("it has run for ", words::span(m_options.maxTime));
    } else if (m_options.maxIdle > 0 && holdsNothing() &&
               Steady::now() - m_workedAt >= std::chrono::seconds(m_options.maxIdle)) {
        m_reasonToStop = cat("it has been idle for ", words::span(m_options.maxIdle));
    } else if (m_options.maxJobs > 0 && m_jobsTaken >= m_options.maxJobs && holdsNothing()) {
        m_reasonToStop = cat("it has run ", words::count(m_options.maxJobs, "job"));
    } else if (!m_journal.isSound()) {
        m_reasonToStop = "its journal cannot be written";
    } else if (!m_finder.costlyRefusal().empty()) {
        m_reasonToStop = "it has received a job that it cannot run, and each receive spends an attempt";
    }
}

void Shift::scale() {
    noticeChanges();
    m_scaler.observe(m_intake ? m_intake->seesJobs() : seesWork(), m_pool.room().idle > 0, Steady::now());
    m_pool.setWidth(m_scaler.width());
    m_runner.setWidth(m_scaler.width());
}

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
    const UnixTime now = m_workspace.settings().now();
    std::vector<Claim> claims(renewals.size());
    std::ranges::transform(renewals, claims.begin(), &Attempt::claim);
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
