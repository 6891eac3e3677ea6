#pragma once

#include "base/error.h"
#include "project/bridge.h"
#include "project/source_request.h"
#include "queue/workspace.h"

namespace qs {

/// A source, with all that was found out about it.
struct ResolvedSource : Source {
    /// Set for a project whose PHP may be run.
    std::optional<PhpCommand> php;
    /// The version of a project's framework.
    std::string framework;
    /// A project's queue connections that can be opened.
    std::vector<std::string> connections;
    /// Why the application's jobs do not come here; empty when they do.
    std::string defaultIsElsewhere;
    /// The application records failures, but not in a table.
    bool failuresElsewhere = false;
    /// What the user must know to read the source rightly.
    std::vector<std::string> notices;
    /// Names and values: what holds, and what was taken for granted because nothing stated it.
    std::vector<std::pair<std::string, std::string>> details;
    std::vector<std::pair<std::string, std::string>> assumed;
};

/// What the request and its .env file say, without opening the source. Throws Error.
Settings readSettings(const SourceRequest& request);

Error readOnlyError();

/// Finds out what is there, and changes nothing. Throws an Error that says what to try.
ResolvedSource openSource(const SourceRequest& request, const Clock& clock = systemTime,
                          const std::stop_token& stop = {});

} // namespace qs
