#pragma once

#include <string>
#include <string_view>

namespace qs {

/// The largest payload, and the largest file, that is decoded.
constexpr std::size_t maxInputBytes = 64'000'000;

/// The whole file, without a UTF-8 byte-order mark; "-" is standard input. Throws Error.
std::string readInput(const std::string& path);

/// A folder of ours under XDG_STATE_HOME that only the user can enter, made on demand.
std::string stateFolder(std::string_view name);

} // namespace qs
