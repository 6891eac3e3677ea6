#include "worker/shift.h"

#include "base/text.h"
#include "base/words.h"

namespace qs {
using namespace std::chrono_literals;

Shift::Shift(Workspace& workspace, Runner& runner, RunnerPool& pool, Journal& journal, const EngineOptions& options)
    : m_workspace(workspace),
      m_pool(pool),
      m_journal(journal),
      m_options(options),
      m_finder(runner, options.queues.empty() ? std::vector{workspace.settings().defaultQueue} : options.queues),
      m_signals(readWorkerSignals(workspace)),
      m_restartAtStart(m_signals.restart) {}

std::vector<WorkerEvent> Shift::round(bool mayClaim) {
    m_moreToRead = false;
    checkLimits();
    mayClaim = mayClaim && m_reasonToStop.empty();
    m_pool.takeFinished(m_finished);
    m_pool.takeBack(mayClaim ? noLane : 0, m_refunds);
    const Moment moment = m_workspace.moment();
    const auto renewals = m_pool.unfinishedReservedBy(moment.now - std::max<Seconds>(1, moment.retryAfter / 3));

    const bool mustWrite = !m_finished.empty() || !m_refunds.empty() || !renewals.empty();
    const Room room = m_pool.room();
    // While every runner is busy the database is left alone, so that a job can have it to itself.
    mayClaim = mayClaim && (room.idle > 0 || (mustWrite && room.quick > 0)) &&
               (m_options.maxJobs == 0 || m_jobsTaken < m_options.maxJobs);
    if (mayClaim) {
        noticeChanges();
        mayClaim = m_reasonToStop.empty();
    }
    if (mustWrite || (mayClaim && room.waiting.empty() && seesWork())) {
        return write(renewals, mayClaim);
    }
    if (mayClaim && m_options.stopWhenEmpty && m_finder.isExhausted() && holdsNothing()) {
        // Jobs passed over earlier may have come due, so only a whole pass that finds nothing means empty.
        m_reasonToStop = std::exchange(m_lastLookStarted, true) ? "there is nothing more to run" : "";
        m_finder.rewind();
        m_moreToRead = true;
    }
    return {};
}

bool Shift::holdsNothing() const {
    return m_finished.empty() && m_refunds.empty() && m_pool.isEmpty();
}

void Shift::noticeChanges() {
    const std::int64_t token = m_workspace.changeToken();
    const UnixTime now = m_workspace.settings().now();
    const bool written = std::exchange(m_changeToken, token) != token;
    const bool ticked = std::exchange(m_second, now) != now;
    if (written) {
        m_finder.lookAgain();
    }
    if (ticked) {
        m_finder.rewindIfCheap();
    }
    // Without a known prefix the signals take a search of the cache's keys.
    if (ticked || (written && (m_workspace.settings().cachePrefix || Steady::now() - m_signalsReadAt > 200ms))) {
        m_signalsReadAt = Steady::now();
        if (WorkerSignals current = readWorkerSignals(m_workspace); current != m_signals) {
            m_signals = std::move(current);
            m_pool.takeBack(0, m_refunds);
            m_finder.rewind();
        }
    }
    if (m_signals.restart != m_restartAtStart) {
        m_reasonToStop = "queue:restart asked for it";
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
    } else if (m_options.maxJobs > 0 && m_jobsTaken >= m_options.maxJobs && holdsNothing()) {
        m_reasonToStop = cat("it has run ", words::count(m_options.maxJobs, "job"));
    } else if (!m_journal.isSound()) {
        m_reasonToStop = "its journal cannot be written";
    }
}

std::vector<WorkerEvent> Shift::write(const std::vector<Attempt*>& renewals, bool mayClaim) {
    JobStore& jobs = m_workspace.requireJobs();
    std::vector<WorkerEvent> events;
    Attempts claimed;
    std::vector<Attempt*> renewed;
    UnixTime now = 0;
    try {
        m_workspace.transaction([&] {
            now = m_workspace.settings().now();
            for (const auto& attempt : m_finished) {
                events.push_back(settleAttempt(m_workspace, *attempt));
                m_journal.noteClose(attempt->claim.id);
                m_finder.learn(*attempt);
            }
            for (Attempt* attempt : renewals) {
                m_journal.noteRenewal(attempt->claim.id, now);
                if (jobs.amend(attempt->claim, attempt->claim.attempts, now)) {
                    renewed.push_back(attempt);
                } else {
                    // The claim is lost. No row has negative attempts, so nothing more is written under it.
                    attempt->claim = {attempt->claim.id, -1, std::numeric_limits<UnixTime>::max()};
                }
            }
            claimed = mayClaim ? claim() : Attempts();
            for (const auto& attempt : m_refunds) {
                refundClaim(m_workspace, attempt->claim);
                m_journal.noteClose(attempt->claim.id);
            }
            m_journal.flush();
        });
    } catch (...) {
        m_journal.withdraw();
        m_finder.rewind();
        throw;
    }
    m_journal.confirm();

    for (Attempt* attempt : renewed) {
        attempt->claim.reservedAt = now;
    }
    for (const auto& attempt : claimed) {
        attempt->claimedAt = Steady::now();
    }
    m_jobsTaken += std::ssize(claimed) - std::ssize(m_refunds);
    m_lastLookStarted = false;
    m_moreToRead = claimed.empty();
    m_pool.add(std::move(claimed));
    m_pool.outcomesWritten();
    if (!m_refunds.empty()) {
        m_finder.rewind();
    } else if (!mayClaim) {
        m_finder.lookAgain();
    }
    m_finished.clear();
    m_refunds.clear();
    return events;
}

Attempts Shift::claim() {
    Attempts claimed;
    // Jobs about to be handed back are still reserved here, and later ones must not overtake them.
    if (!m_refunds.empty()) {
        return claimed;
    }
    const std::size_t limit =
        m_options.maxJobs == 0 ? noLane : static_cast<std::size_t>(m_options.maxJobs - m_jobsTaken);
    JobFinder::Found found = m_finder.find(m_workspace, m_signals, m_pool.room(), limit);
    for (auto& [row, attempt] : found.jobs) {
        if (m_workspace.requireJobs().reserve(row, attempt->claim.reservedAt)) {
            m_journal.noteClaim(attempt->claim);
            attempt->task->prepare(m_workspace);
            claimed.push_back(std::move(attempt));
        }
    }
    if (found.blockedLane) {
        m_pool.takeBack(*found.blockedLane + 1, m_refunds);
    }
    return claimed;
}

} // namespace qs
