#pragma once

#include "base/clock.h"

#include <cstddef>
#include <string_view>

/// What this process uses, as Linux tells it.
namespace qs::bench {

/// Of a field of /proc/self/status, such as VmRSS or VmHWM.
std::size_t memoryBytes(std::string_view field);
std::size_t openFiles();
Steady::duration processorTime();
/// Runs the event loop, asleep whenever it has nothing to do.
void runEventsFor(std::chrono::milliseconds length);

} // namespace qs::bench
