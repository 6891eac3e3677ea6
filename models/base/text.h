#pragma once

#include <QString>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace qs {

constexpr std::size_t notFound = std::string_view::npos;

namespace detail {
inline void appendPart(std::string& text, std::string_view part) {
    text += part;
}
inline void appendPart(std::string& text, char part) {
    text += part;
}
void appendPart(std::string& text, std::integral auto part) {
    text += std::to_string(part);
}
} // namespace detail

/// Joins strings, characters and integers.
template <typename... Parts>
std::string cat(const Parts&... parts) {
    std::string text;
    (detail::appendPart(text, parts), ...);
    return text;
}

inline QString toQString(std::string_view bytes) {
    return QString::fromUtf8(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

bool contains(std::string_view text, std::string_view part);

bool isUtf8(std::string_view bytes);
std::string_view trimmed(std::string_view text);
/// Empty unless the whole text is a decimal integer.
std::optional<std::int64_t> parseInteger(std::string_view text);
/// The trimmed, non-empty parts.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// Cuts between characters and marks the cut with an ellipsis.
std::string shortened(std::string_view text, std::size_t maxBytes);

/// Two spaces a level. It stops growing at a depth that no screen shows, so that deep values cannot multiply a text.
std::string indentation(std::size_t depth);
/// Offsets, bytes and characters. `bytes` starts at `offset` in the whole.
std::string hexDump(std::string_view bytes, std::size_t offset, std::size_t perLine = 16);

enum class Lines { Join, Keep };
/// Replaces whatever a terminal or a label would act on: control codes and direction overrides.
std::string printable(std::string_view bytes, Lines lines = Lines::Join);

/// As one word of a POSIX shell; also of Fish, as long as it has no backslash.
std::string shellQuoted(std::string_view word);

std::string toBase64(std::string_view bytes);
std::optional<std::string> fromBase64(std::string_view text);

} // namespace qs
