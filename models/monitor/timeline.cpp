#include "monitor/timeline.h"

#include <algorithm>

namespace qs {
namespace {

void blendInto(Sample& sample, const Trend::Point& point, double seconds) {
    sample.watched += seconds;
    sample.ready = std::max(sample.ready, static_cast<double>(point.counts.ready));
    sample.delayed = std::max(sample.delayed, static_cast<double>(point.counts.delayed));
    sample.reserved = std::max(sample.reserved, static_cast<double>(point.counts.reserved));
    const double share = seconds / sample.watched;
    sample.jobsIn += (point.jobsIn - sample.jobsIn) * share;
    sample.jobsOut += (point.jobsOut - sample.jobsOut) * share;
    sample.failures += (point.failures - sample.failures) * share;
}

} // namespace

void Timeline::add(const Trend::Point& point, double from, double to) {
    for (std::size_t range = 0; range < chartRanges.size(); ++range) {
        const Seconds step = chartRanges.at(range).step;
        for (UnixTime start = static_cast<UnixTime>(from) / step * step; static_cast<double>(start) < to;
             start += step) {
            if (const double seconds =
                    std::min(to, static_cast<double>(start + step)) - std::max(from, static_cast<double>(start));
                seconds > 0) {
                blendInto(samples(range)[start], point, seconds);
            }
        }
    }
    trim(static_cast<UnixTime>(to));
}

void Timeline::merge(const Timeline& other, UnixTime now) {
    for (std::size_t range = 0; range < chartRanges.size(); ++range) {
        for (const auto& [start, theirs] : other.samples(range)) {
            Sample& ours = samples(range)[start];
            Sample merged = theirs.watched > ours.watched ? theirs : ours;
            for (const auto peak : {&Sample::ready, &Sample::delayed, &Sample::reserved}) {
                merged.*peak = std::max(ours.*peak, theirs.*peak);
            }
            ours = merged;
        }
    }
    trim(now);
}

void Timeline::trim(UnixTime now) {
    for (std::size_t range = 0; range < chartRanges.size(); ++range) {
        Samples& kept = samples(range);
        const Seconds length = chartRanges.at(range).length;
        kept.erase(kept.begin(), kept.lower_bound(now - length));
        // A clock that was set back leaves samples in the future.
        kept.erase(kept.upper_bound(now + length), kept.end());
    }
}

} // namespace qs
