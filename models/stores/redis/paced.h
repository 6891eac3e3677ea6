#pragma once

#include "base/clock.h"

namespace qs::redis {

/// Keeps a costly search to a tenth of the server's time. A cheap one is due at any moment.
class Pace {
public:
    bool isDue() const { return Steady::now() >= m_dueAt; }

    void noteSearchSince(Steady::time_point start) {
        const Steady::duration cost = Steady::now() - start;
        m_dueAt = cost < std::chrono::milliseconds(100) ? start : start + cost * 10;
    }

private:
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

private:
    Pace m_pace;
    Result m_result;
};

} // namespace qs::redis
