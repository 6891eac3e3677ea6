#pragma once

#include "base/clock.h"

#include <algorithm>

namespace qs {

/// Chooses how many runners work: it doubles them while jobs keep waiting, and halves them after a lull.
class Scaler {
public:
    Scaler(std::size_t least, std::size_t most) : m_least(least), m_most(std::max(least, most)), m_width(least) {}

    std::size_t width() const { return m_width; }
    bool wantsALook(Steady::time_point now) const {
        return m_most > m_least && now - m_lookedAt >= std::chrono::milliseconds(250);
    }

    void observe(bool jobsAreWaiting, bool runnersAreIdle, Steady::time_point now) {
        constexpr std::chrono::seconds lull(5);
        m_lookedAt = now;
        m_looksWithBacklog = jobsAreWaiting ? m_looksWithBacklog + 1 : 0;
        if (m_looksWithBacklog == 2) {
            m_width = std::min(m_width * 2, m_most);
            m_looksWithBacklog = 0;
        }
        if (jobsAreWaiting || !runnersAreIdle) {
            m_busyAt = now;
        } else if (now - m_busyAt >= lull) {
            m_width = std::max(m_width / 2, m_least);
            m_busyAt = now;
        }
    }

private:
    std::size_t m_least;
    std::size_t m_most;
    std::size_t m_width;
    int m_looksWithBacklog = 0;
    Steady::time_point m_lookedAt;
    Steady::time_point m_busyAt;
};

} // namespace qs
