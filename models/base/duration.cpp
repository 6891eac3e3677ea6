#include "base/duration.h"

#include "base/text.h"

#include <map>

namespace qs {

std::optional<Seconds> parseDuration(std::string_view text) {
    static const std::map<std::string_view, Seconds> units{{"", 1},     {"s", 1},    {"m", 60},
                                                           {"min", 60}, {"h", 3600}, {"d", 86'400}};
    text = trimmed(text);
    const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    const auto amount = parseInteger(text.substr(0, digits));
    const auto unit = units.find(trimmed(text.substr(digits)));
    return amount && unit != units.end() && *amount <= longestSpan / unit->second
               ? std::optional(*amount * unit->second)
               : std::nullopt;
}

} // namespace qs
