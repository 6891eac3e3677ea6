#pragma once

#include "base/clock.h"

namespace qs::redis {

/// Keeps a search to a tenth of the server's time, unless it is `cheap`: then it is due at any moment.
class Pace {
public:
    explicit Pace(std::chrono::milliseconds cheap) : m_cheap(cheap) {}

    bool isDue() const { return Steady::now() >= m_dueAt; }
    void makeDue() { m_dueAt = {}; }

    void noteSearchSince(Steady::time_point start) {
        const Steady::duration cost = Steady::now() - start;
        m_dueAt = cost < m_cheap ? start : start + cost * 10;
    }

private:
    std::chrono::milliseconds m_cheap;
    Steady::time_point m_dueAt;
};

enum class Freshness { Exact, Recent };

/// The result of such a search.
template <typename Result>
class Paced {
public:
    template <typename Search>
    const Result& get(Freshness freshness, const Search& search) {
        if (freshness == Freshness::Exact || m_pace.isDue()) {
            const auto start = Steady::now();
            m_result = search();
            m_pace.noteSearchSince(start);
        }
        return m_result;
    }

    /// For a change of our own.
    void expire() { m_pace.makeDue(); }

private:
    Pace m_pace{std::chrono::milliseconds(20)};
    Result m_result;
};

} // namespace qs::redis
