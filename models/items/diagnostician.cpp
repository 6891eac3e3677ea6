#include "items/diagnostician.h"

#include <QTimer>

namespace qs {

void Diagnostician::follow(const Snapshot& snapshot) {
    using namespace std::chrono_literals;
    // The first follows soon after the first list, however long it is until the next snapshot.
    if (std::exchange(m_revision, snapshot.revision) == 0) {
        QTimer::singleShot(900ms, this, [this] {
            if (!m_seenRevision) {
                renew();
            }
        });
    }
    const bool watched = !m_watchers.empty();
    const Steady::duration cost = snapshot.workIn(m_cost);
    // Time alone makes a ready job old, so an unchanged source is looked at too.
    const Steady::duration pause = m_seenRevision == m_revision && !m_trouble
                                       ? std::max<Steady::duration>(watched ? 10s : 60s, cost * 400)
                                   : watched ? std::max<Steady::duration>(900ms, cost * 40)
                                             : std::max<Steady::duration>(4s, cost * 100);
    if (!m_progress && !m_cancelled && age() >= pause) {
        renew();
    }
}

void Diagnostician::setWatched(const void* page, bool watched) {
    watched ? static_cast<void>(m_watchers.insert(page)) : static_cast<void>(m_watchers.erase(page));
    if (watched && !m_progress && !m_cancelled && (!m_latest || (m_seenRevision != m_revision && age() > m_cost))) {
        renew();
    }
}

void Diagnostician::renew() {
    m_cancelled = false;
    m_progress = 0;
    m_seenRevision = m_revision;
    const auto startedAt = Steady::now();
    m_ticket = m_background.run(
        [this](Background::Context& context) {
            return std::make_shared<const Diagnosis>(
                diagnose(context.workspace(), Diagnosis::Scope::Everything, [&](std::size_t jobs) {
                    context.post([this, jobs] {
                        m_progress = jobs;
                        Q_EMIT progressed();
                    });
                    return true;
                }));
        },
        [this, startedAt](std::shared_ptr<const Diagnosis> diagnosis) {
            m_latest = std::move(diagnosis);
            end({}, startedAt + m_latest->waited);
        },
        [this, startedAt](const Error& error) { end(error, startedAt); });
    Q_EMIT progressed();
}

void Diagnostician::cancel() {
    m_ticket = {};
    m_progress.reset();
    m_cancelled = true;
    Q_EMIT progressed();
}

void Diagnostician::end(std::optional<Error> trouble, Steady::time_point startedAt) {
    m_trouble = std::move(trouble);
    m_progress.reset();
    m_endedAt = Steady::now();
    m_cost = m_endedAt - startedAt;
    Q_EMIT updated();
}

} // namespace qs
