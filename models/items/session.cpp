#include "items/session.h"

#include "base/os.h"

namespace qs {
namespace {

Background::Opener opener(const Source& source, Access access) {
    return [&source, access](const std::stop_token& stop) { return source.open(access, stop); };
}

std::array<bool, 4> tablesOf(const Snapshot& snapshot) {
    return {snapshot.lastJobId.has_value(), snapshot.lastFailureId.has_value(), snapshot.unfinishedBatches.has_value(),
            snapshot.heldLocks.has_value()};
}

} // namespace

Session::Session(OpenedSource opened)
    : m_opened(std::move(opened)),
      m_locked(settings().production || m_opened.source.remote || m_opened.request.readOnly),
      m_monitor(opener(m_opened.source, Access::Read)),
      m_scanner(opener(m_opened.source, Access::Read)),
      m_fetcher(opener(m_opened.source, Access::Read)),
      m_analyst(opener(m_opened.source, Access::Read)),
      m_diagnostician(opener(m_opened.source, Access::Read)),
      m_writer(opener(m_opened.source, Access::Write)) {
    os::returnLargeBlocks();
    m_refreshTimer.setSingleShot(true);
    m_refreshTimer.setTimerType(Qt::PreciseTimer);
    connect(&m_refreshTimer, &QTimer::timeout, this, &Session::refresh);
    m_silenceTimer.setSingleShot(true);
    connect(&m_silenceTimer, &QTimer::timeout, this, [this] {
        m_trouble = Error(m_opened.source.name + " has not answered for a while.",
                          "It may be overloaded, or a table may be locked.");
        Q_EMIT updated();
    });
    m_trafficTimer.setInterval(std::chrono::seconds(1));
    connect(&m_trafficTimer, &QTimer::timeout, this, &Session::dispatchTraffic);
    refresh();
}

void Session::refresh() {
    using namespace std::chrono_literals;
    m_refreshTimer.stop();
    const auto startedAt = Steady::now();
    if (m_snapshot) {
        m_silenceTimer.start(std::chrono::duration_cast<std::chrono::milliseconds>(5s + (m_snapshotCost * 5)));
        // A migration may have created a table that was missing.
        if (std::ranges::count(tablesOf(*m_snapshot), false) > 0 && m_snapshot->revision != m_revisionAtOpening &&
            startedAt - m_openedAt > 10s) {
            m_monitor.forgetWorkspace();
        }
    }
    m_refreshing = m_monitor.run(
        [this](Background::Context& context) {
            Workspace& workspace = context.workspace();
            const bool reopened = std::exchange(m_takerOpening, context.opening()) != context.opening();
            if (reopened) {
                m_taker.forget();
            }
            return std::pair(m_taker.take(workspace), reopened);
        },
        [this, startedAt](std::pair<Snapshot, bool> taken) {
            m_snapshotCost = m_trouble ? m_snapshotCost : Steady::now() - startedAt;
            accept(std::move(taken.first), taken.second);
            scheduleRefresh(m_snapshot->workIn(m_snapshotCost));
        },
        [this](const Error& error) {
            m_trouble = error;
            scheduleRefresh({});
        });
}

void Session::accept(Snapshot snapshot, bool reopened) {
    m_snapshotAt = Steady::now();
    if (reopened) {
        m_openedAt = m_snapshotAt;
        m_revisionAtOpening = snapshot.revision;
    }
    // The other threads may still be reading a file that has been replaced, or tables that have been migrated.
    if (reopened && m_snapshot && (m_trouble || tablesOf(snapshot) != tablesOf(*m_snapshot))) {
        for (Background* reader : {&m_scanner, &m_fetcher, &m_analyst, &m_diagnostician.background()}) {
            reader->forgetWorkspace();
        }
    }
    m_trend.add(snapshot, toSeconds(m_snapshotAt.time_since_epoch()));
    m_snapshot = std::move(snapshot);
    m_trouble.reset();
    m_diagnostician.follow(*m_snapshot);
}

Steady::duration Session::workSince(Steady::time_point start, std::int64_t rows) const {
    const Steady::duration took = Steady::now() - start;
    return m_snapshot ? m_snapshot->workIn(took, rows) : Snapshot().workIn(took, rows);
}

void Session::setLocked(bool locked) {
    m_locked = locked || m_opened.request.readOnly;
    Q_EMIT lockChanged();
}

void Session::requireUnlocked() const {
    if (m_opened.request.readOnly) {
        throw readOnlyError();
    }
    if (m_locked) {
        throw Error("This source is locked, so nothing in it can be changed.",
                    "Click the padlock beside its name to unlock it.");
    }
}

void Session::setTraffic(bool on) {
    if (on && m_opened.traffic) {
        m_trafficTimer.start();
    } else {
        m_trafficTimer.stop();
    }
}

void Session::scheduleRefresh(Steady::duration cost) {
    m_silenceTimer.stop();
    m_refreshTimer.start(pauseAfterSnapshot(cost));
    Q_EMIT updated();
}

void Session::dispatchTraffic() {
    m_dispatching = write([traffic = m_opened.traffic, second = m_trafficSecond++](
                              Background::Context& context) { return traffic(context.workspace(), second); },
                          [this](const std::vector<Dispatched>& receipts) { Q_EMIT trafficDispatched(receipts); },
                          // The next second tries again, and the monitor reports a database in trouble.
                          [](const Error&) {});
}

} // namespace qs
