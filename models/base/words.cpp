#include "base/words.h"

#include "base/display_zone.h"
#include "base/text.h"

#include <array>
#include <cmath>

namespace qs::words {
namespace {

struct TimeUnit {
    Seconds length;
    std::string_view name;
};
constexpr std::array<TimeUnit, 4> timeUnits{{{86400, " d"}, {3600, " h"}, {60, " min"}, {1, " s"}}};

std::size_t largestUnit(Seconds seconds) {
    std::size_t unit = 0;
    while (unit + 1 < timeUnits.size() && seconds < timeUnits[unit].length) {
        ++unit;
    }
    return unit;
}

std::string inUnit(Seconds seconds, std::size_t unit) {
    return cat(number(seconds / timeUnits[unit].length), timeUnits[unit].name);
}

} // namespace

std::string number(std::int64_t value) {
    std::string digits = std::to_string(value);
    const std::size_t first = value < 0 ? 1 : 0;
    for (std::size_t end = digits.size(); end > first + 3; end -= 3) {
        digits.insert(end - 3, 1, ',');
    }
    return digits;
}

std::string count(std::int64_t value, std::string_view singular, std::string_view plural) {
    if (value == 1) {
        return cat("1 ", singular);
    }
    return plural.empty() ? cat(number(value), ' ', singular, 's') : cat(number(value), ' ', plural);
}

std::string span(Seconds seconds) {
    const std::size_t unit = largestUnit(seconds);
    const Seconds rest = seconds % timeUnits[unit].length;
    const bool showRest = rest > 0 && rest >= timeUnits[unit + 1].length;
    return showRest ? cat(inUnit(seconds, unit), ' ', inUnit(rest, unit + 1)) : inUnit(seconds, unit);
}

std::string elapsed(Steady::duration duration) {
    const double seconds = toSeconds(duration);
    if (seconds >= 60) {
        return span(std::llround(seconds));
    }
    return seconds < 1 ? cat(rate(seconds * 1000), " ms") : cat(rate(seconds), " s");
}

std::string relative(UnixTime time, UnixTime now) {
    if (time == now) {
        return "now";
    }
    const Seconds distance = std::abs(now - time);
    const std::string amount = inUnit(distance, largestUnit(distance));
    return time < now ? cat(amount, " ago") : cat("in ", amount);
}

std::string exact(UnixTime time) {
    return displayedTime(time);
}

std::string size(std::size_t bytes) {
    const auto amount = static_cast<double>(bytes);
    if (bytes < 1000) {
        return cat(bytes, " B");
    }
    return bytes < 1'000'000 ? cat(rate(amount / 1e3), " KB") : cat(rate(amount / 1e6), " MB");
}

std::string rate(double value) {
    const std::int64_t tenths = std::llround(value * 10);
    return tenths >= 100 || tenths % 10 == 0 ? number(std::llround(value)) : cat(tenths / 10, '.', tenths % 10);
}

} // namespace qs::words
