#pragma once

#include <optional>
#include <stop_token>
#include <string>

/// The system's keychain. Nothing is ever kept elsewhere in its stead. Each call waits, and may throw Cancelled.
namespace qs::keychain {

/// Empty when there is no such entry, or no keychain.
std::optional<std::string> read(const std::string& entry, const std::stop_token& stop);
/// Returns whether it was kept.
bool write(const std::string& entry, const std::string& secret, const std::stop_token& stop);
void erase(const std::string& entry, const std::stop_token& stop);

} // namespace qs::keychain
