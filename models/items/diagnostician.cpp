#include "items/diagnostician.h"

namespace qs {

void Diagnostician::follow(const Snapshot& snapshot) {
    using namespace std::chrono_literals;
    m_revision = snapshot.revision;
    const bool watched = !m_watchers.empty();
    const Steady::duration cost = snapshot.workIn(m_cost);
    // Time alone makes a ready job old, so an unchanged source is looked at too.
    const Steady::duration pause = m_seenRevision == m_revision && !m_trouble
                                       ? std::max<Steady::duration>(watched ? 10s : 60s, cost * 400)
                                   : watched ? std::max<Steady::duration>(900ms, cost * 40)
                                             : std::max<Steady::duration>(m_latest ? 4s : 900ms, cost * 100);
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
