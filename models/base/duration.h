#pragma once

#include "base/clock.h"

#include <optional>
#include <string_view>

namespace qs {

/// "90", "90s", "15 min", "2h" or "7d", up to the longest span.
std::optional<Seconds> parseDuration(std::string_view text);

} // namespace qs
