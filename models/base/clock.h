#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace qs {

/// Whole seconds since 1970, as in Laravel's tables.
using UnixTime = std::int64_t;
using Seconds = std::int64_t;
using Clock = std::function<UnixTime()>;

/// For measuring how long something takes.
using Steady = std::chrono::steady_clock;

inline UnixTime systemTime() {
    return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

inline double toSeconds(Steady::duration duration) {
    return std::chrono::duration<double>(duration).count();
}

/// Ten years: the longest delay or lifetime. It keeps sums of stored times from overflowing.
constexpr Seconds longestSpan = 315'360'000;

} // namespace qs
