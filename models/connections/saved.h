#pragma once

#include "project/open_source.h"

#include <array>

/// Sources that the user has named. Each call may throw Error.
namespace qs {

constexpr auto connectionColours =
    std::to_array<std::string_view>({"red", "orange", "green", "teal", "blue", "purple"});

/// The saved connection that the request's location names, with whatever else the request says. Any other request
/// comes back as it is. "@name" is always a connection, and "./name" never.
SourceRequest resolveSavedName(SourceRequest request);
/// With or without its @.
SourceRequest requireSaved(std::string_view name);

struct SaveResult {
    /// With the secrets that it came with.
    SourceRequest connection;
    /// Not empty when there is no keychain.
    std::string notice;
};

/// Adds it, or replaces the one with its id. Its secrets go to the keychain; those that it names as withheld stay
/// there.
SaveResult saveConnection(SourceRequest request, const std::stop_token& stop = {});
/// With its secrets.
void removeConnection(const SourceRequest& connection, const std::stop_token& stop = {});

/// What a test of a connection has found: "Connected to MariaDB at ... Found: jobs, failures."
std::string describeAnswer(const ResolvedSource& source, const std::stop_token& stop = {});

} // namespace qs
