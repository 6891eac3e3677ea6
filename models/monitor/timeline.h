#pragma once

#include "monitor/trend.h"

#include <array>

namespace qs {

/// A length of time that the charts can show, and the steps that it is kept in.
struct ChartRange {
    std::string_view name;
    Seconds length;
    Seconds step;
};

constexpr auto chartRanges = std::to_array<ChartRange>(
    {{"5 min", 300, 1}, {"1 h", 3600, 10}, {"6 h", 21'600, 60}, {"24 h", 86'400, 240}, {"7 d", 604'800, 1800}});

/// One step of a range.
struct Sample {
    /// For how many seconds of the step the source was watched.
    double watched = 0;
    /// The highest counts, so that a short peak still shows in a long step.
    double ready = 0;
    double delayed = 0;
    double reserved = 0;
    /// The mean rates over the time watched, per second.
    double jobsIn = 0;
    double jobsOut = 0;
    double failures = 0;

    bool operator==(const Sample&) const = default;
};

/// The past week of a source. A step in which nobody watched has no sample.
class Timeline {
public:
    /// By the start of their step.
    using Samples = std::map<UnixTime, Sample>;

    /// The point stands for the Unix time from `from` to `to`.
    void add(const Trend::Point& point, double from, double to);
    /// Of a step that both have, it keeps the higher counts, and the rates of the one that watched for longer.
    void merge(const Timeline& other, UnixTime now);

    /// `range` is a position in chartRanges.
    const Samples& samples(std::size_t range) const { return m_samples.at(range); }
    Samples& samples(std::size_t range) { return m_samples.at(range); }

private:
    void trim(UnixTime now);

    std::array<Samples, chartRanges.size()> m_samples;
};

} // namespace qs
