#include "monitor/alert_digest.h"

#include "base/text.h"
#include "base/words.h"

#include <algorithm>
#include <numeric>

namespace qs {
namespace {

constexpr std::size_t alertsShown = 4;
constexpr std::array<std::pair<std::string_view, std::string_view>, alertKindCount> alertNouns{
    {{"new problem", "new problems"},
     {"new failure cause", "new failure causes"},
     {"long wait", "long waits"},
     {"batch ended", "batches ended"}}};

} // namespace

void AlertDigest::Tally::putFirst(const Tally& newer) {
    std::ranges::transform(counts, newer.counts, counts.begin(), std::plus());
    shown.insert(shown.begin(), newer.shown.begin(), newer.shown.end());
    std::ranges::stable_sort(shown, {}, &Alert::kind);
    shown.resize(std::min(shown.size(), alertsShown));
}

void AlertDigest::add(Alert alert, Steady::time_point now) {
    if (now - std::exchange(m_lastAlertAt, now) > calm) {
        m_told = {};
    }
    if (m_untold.shown.empty()) {
        m_dueAt = std::max(m_dueAt, now + gathering);
    }
    Tally one;
    one.counts.at(static_cast<std::size_t>(alert.kind)) = 1;
    one.shown.push_back(std::move(alert));
    m_untold.putFirst(one);
}

std::optional<Notice> AlertDigest::take(Steady::time_point now) {
    if (m_untold.shown.empty() || now < m_dueAt) {
        return std::nullopt;
    }
    m_dueAt = now + betweenNotices;
    const bool replaces = !m_told.shown.empty();
    m_told.putFirst(std::exchange(m_untold, {}));
    const Alert& lead = m_told.shown.front();
    const std::int64_t alerts = std::reduce(m_told.counts.begin(), m_told.counts.end());
    if (alerts == 1) {
        return Notice{printable(shortened(lead.title, 160)), printable(shortened(lead.detail, 300)), lead, alerts,
                      replaces};
    }
    std::vector<std::string> totals;
    for (std::size_t kind = 0; kind < alertKindCount; ++kind) {
        if (const std::int64_t count = m_told.counts.at(kind); count > 0) {
            totals.push_back(words::count(count, alertNouns.at(kind).first, alertNouns.at(kind).second));
        }
    }
    std::vector<std::string> lines;
    lines.reserve(alertsShown + 1);
    for (const Alert& alert : m_told.shown) {
        lines.push_back(printable(shortened(alert.kind == AlertKind::Cause ? alert.detail : alert.title, 100)));
    }
    if (const std::int64_t rest = alerts - std::ssize(lines); rest > 0) {
        lines.push_back(cat("and ", words::number(rest), " more"));
    }
    return Notice{join(totals, ", "), join(lines, "\n"), lead, alerts, replaces};
}

} // namespace qs
