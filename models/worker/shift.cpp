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
      m_finder(runner, journal, m_queues),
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

} // namespace qs
