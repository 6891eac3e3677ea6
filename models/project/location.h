#pragma once

#include <string>

namespace qs {

bool isUrl(std::string_view location);
bool isProjectFolder(const std::string& location);
/// The same wherever it is used from, and safe to show and to store: a path made absolute, a URL without its password.
std::string storableLocation(const std::string& location);

} // namespace qs
