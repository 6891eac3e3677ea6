#include "items/session.h"

namespace qs {
namespace {

Background::Opener opener(const Source& source, Access access) {
    return [&source, access](const std::stop_token& stop) { return source.open(access, stop); };
}

} // namespace

Session::Session(OpenedSource opened)
    : m_opened(std::move(opened)),
      m_locked(settings().production || m_opened.source.remote),
      m_monitor(opener(m_opened.source, Access::Read)),
      m_scanner(opener(m_opened.source, Access::Read)),
      m_fetcher(opener(m_opened.source, Access::Read)),
      m_analyst(opener(m_opened.source, Access::Read)), m_diagnostician(opener(m_opened.source, Access::Read)), m_writer(opener(m_opened.source, Access::Write)) {
    m_refreshTimer.setSingleShot(true);
    m_refreshTimer.setTimerType(Qt::PreciseTimer);
    connect(&m_refreshTimer, &QTimer::timeout, this, &Session::refresh);
    m_trafficTimer.setInterval(std::chrono::seconds(1));
    connect(&m_trafficTimer, &QTimer::timeout, this, &Session::dispatchTraffic);
    refresh();
}

void Session::refresh() {
    m_refreshTimer.stop();
    const auto startedAt = Steady::now();
    m_refreshing = m_monitor.run(
        [this](Background::Context& context) {
            Workspace& workspace = context.workspace();
            if (context.openedAnew()) {
                m_taker.forget();
            }
            return m_taker.take(workspace);
        },
        [this, startedAt](Snapshot snapshot) {
            m_snapshotAt = Steady::now();
            m_trend.add(snapshot, toSeconds(m_snapshotAt.time_since_epoch()));
            m_snapshot = std::move(snapshot);
            m_trouble.reset();
            m_diagnostician.follow(*m_snapshot);
            scheduleRefresh(startedAt);
        },
        [this](const Error& error) {
            m_trouble = error;
            scheduleRefresh(Steady::now());
        });
}

void Session::setLocked(bool locked) {
    m_locked = locked;
    Q_EMIT lockChanged();
}

void Session::requireUnlocked() const {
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

void Session::scheduleRefresh(Steady::time_point startedAt) {
    m_refreshTimer.start(pauseAfterSnapshot(Steady::now() - startedAt));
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
