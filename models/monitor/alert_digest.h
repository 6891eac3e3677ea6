#pragma once

#include "base/clock.h"
#include "monitor/alert.h"

#include <array>
#include <optional>
#include <vector>

namespace qs {

/// What the desktop is to show. Its text is printable.
struct Notice {
    std::string title;
    std::string body;
    /// The gravest alert, to which a click leads.
    Alert lead;
    std::int64_t alerts = 0;
    /// It takes the place of the last notice, and includes what that said.
    bool replaces = false;
};

/// Makes one notice out of a storm of alerts.
class AlertDigest {
public:
    /// What happens together is seen over a few snapshots.
    static constexpr std::chrono::seconds gathering{2};
    static constexpr std::chrono::seconds betweenNotices{30};
    /// After this long without an alert, the storm is over.
    static constexpr std::chrono::minutes calm{5};

    void add(Alert alert, Steady::time_point now);
    /// Empty unless there is news, and it is time to tell it.
    std::optional<Notice> take(Steady::time_point now);
    /// The user has seen the last notice, so the next one need not repeat it.
    void acknowledge() { m_told = {}; }

private:
    struct Tally {
        std::array<std::int64_t, alertKindCount> counts{};
        /// The few that a notice has room for: the gravest, and of those the newest, first.
        std::vector<Alert> shown;

        void putFirst(const Tally& newer);
    };

    Tally m_told;
    Tally m_untold;
    Steady::time_point m_lastAlertAt;
    Steady::time_point m_dueAt;
};

} // namespace qs
