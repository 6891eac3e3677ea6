#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

namespace qs {

/// The largest payload, and the largest file, that is decoded.
constexpr std::size_t maxInputBytes = 64'000'000;

/// The whole file, without a UTF-8 byte-order mark; "-" is standard input. Throws Error.
std::string readInput(const std::string& path);

/// Makes a file that only the user can read out of what `fill` writes. If that throws, the path stays as it was.
void writeOutput(const std::string& path,
                 const std::function<void(const std::function<void(std::string_view)>&)>& fill);

/// A folder of ours under XDG_STATE_HOME that only the user can enter, made on demand.
std::string stateFolder(std::string_view name);
/// Removes the files of such a folder that were last written longer ago than that.
void removeOldState(std::string_view name, std::chrono::seconds age);
/// For the file that belongs to a source, whose own name may hold any character.
std::string hashedName(std::string_view identity);

} // namespace qs
