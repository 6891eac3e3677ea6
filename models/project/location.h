#pragma once

#include <string>

namespace qs {

bool isUrl(std::string_view location);
bool isProjectFolder(const std::string& location);
/// ssh://HOST/FOLDER
bool isRemoteProject(std::string_view location);
/// Here or there.
bool isProject(const std::string& location);
/// The same wherever it is used from, and safe to show and to store: a path made absolute, a URL without its password.
std::string storableLocation(const std::string& location);
/// Throws Error for a URL that would be misread, and so might show a part of its password.
void requireWellFormed(const std::string& location);

/// Decoded; empty when the location is no URL, or lacks it.
std::string queryValueOf(std::string_view location, std::string_view name);
/// The rest of the URL stays as it was written. An empty value removes the item.
std::string withQueryValue(std::string_view url, std::string_view name, std::string_view value);

/// A location in two parts.
struct SshLocation {
    /// "[user@]host[:port]"; empty when SSH is not used.
    std::string host;
    /// A URL or a project's folder, as that host sees it.
    std::string target;

    static SshLocation of(const std::string& location);
    /// Throws Error for a host that is not valid.
    std::string joined() const;
};

} // namespace qs
