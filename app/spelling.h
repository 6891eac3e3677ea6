#pragma once

#include <optional>
#include <string>
#include <vector>

namespace qs {

/// Letters added, dropped, changed or swapped with a neighbour.
std::size_t editDistance(std::string_view from, std::string_view to);

/// The word that was probably meant: the first of those nearest in spelling, or else the first that starts that way.
std::optional<std::string> likelyMeant(std::string_view typed, const std::vector<std::string>& known);

} // namespace qs
