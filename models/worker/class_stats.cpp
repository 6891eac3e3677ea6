#include "worker/class_stats.h"

#include <algorithm>

namespace qs {
namespace {

template <typename Sample>
Sample percentile(const std::deque<Sample>& samples, std::size_t percent) {
    std::vector<Sample> sorted(samples.begin(), samples.end());
    const auto place = sorted.begin() + static_cast<std::ptrdiff_t>(((sorted.size() * percent) + 99) / 100) - 1;
    std::ranges::nth_element(sorted, place);
    return *place;
}

} // namespace

void ClassStats::add(const WorkerEvent& event) {
    constexpr std::size_t keptSamples = 1000;
    // A display name can differ for every job.
    constexpr std::size_t mostClasses = 300;
    if (event.kind == WorkerEvent::Kind::Notice) {
        return;
    }
    History& history =
        m_classes[m_classes.size() < mostClasses || m_classes.contains(event.name) ? event.name : "(others)"];
    ++history.runs;
    history.failures += event.kind == WorkerEvent::Kind::Failed ? 1 : 0;
    history.runTimes.push_back(event.took);
    history.waits.push_back(event.waited);
    if (history.waits.size() > keptSamples) {
        history.runTimes.pop_front();
        history.waits.pop_front();
    }
}

std::vector<ClassStats::Figures> ClassStats::figures() const {
    std::vector<Figures> all;
    all.reserve(m_classes.size());
    for (const auto& [name, history] : m_classes) {
        all.push_back({name, history.runs, history.failures, percentile(history.runTimes, 50),
                       percentile(history.runTimes, 95), percentile(history.waits, 50), percentile(history.waits, 95)});
    }
    std::ranges::stable_sort(all, std::greater(), &Figures::runs);
    return all;
}

} // namespace qs
