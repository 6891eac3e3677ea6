#include "items/sample_recorder.h"

#include <cmath>

namespace qs {

SampleRecorder::SampleRecorder(Session& session) : m_session(session) {
    connect(&session, &Session::updated, this, &SampleRecorder::record);
    if (!session.opened().isLive()) {
        return;
    }
    m_file.emplace(session.opened().source);
    m_loading = m_disk.run(
        [file = *m_file](Background::Context& /*context*/) {
            TimelineFile::removeExpired();
            return file.read();
        },
        [this](const Timeline& stored) {
            m_timeline.merge(stored, systemTime());
            Q_EMIT changed();
        },
        [this](const Error& error) { setTrouble(error); });
    connect(&m_saveTimer, &QTimer::timeout, this, &SampleRecorder::save);
    m_saveTimer.start(std::chrono::minutes(1));
}

SampleRecorder::~SampleRecorder() {
    try {
        if (m_file) {
            m_file->add(std::move(m_timeline), systemTime());
        }
    } catch (const std::exception& error) {
        qWarning("The charts' samples were not kept: %s", error.what());
    }
}

void SampleRecorder::record() {
    constexpr double longestPause = 180;
    const auto& point = m_session.trend().latest();
    if (m_session.trouble()) {
        m_last.reset();
    } else if (point && (!m_last || point->time != m_last->steady)) {
        const Sighting now{point->time,
                           std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count()};
        const double pause = m_last ? now.steady - m_last->steady : 0;
        // The two clocks part when the machine sleeps, or its time is set.
        const bool unbroken = m_last && pause < longestPause && std::abs(now.wall - m_last->wall - pause) < 2;
        m_timeline.add(*point, unbroken ? m_last->wall : now.wall - 0.1, now.wall);
        m_last = now;
    }
    Q_EMIT changed();
}

void SampleRecorder::save() {
    m_saving = m_disk.run(
        [file = *m_file, timeline = m_timeline](Background::Context& /*context*/) {
            file.add(timeline, systemTime());
            return true;
        },
        [this](bool /*saved*/) { setTrouble({}); }, [this](const Error& error) { setTrouble(error); });
}

void SampleRecorder::setTrouble(std::optional<Error> trouble) {
    m_trouble = std::move(trouble);
    Q_EMIT changed();
}

} // namespace qs
