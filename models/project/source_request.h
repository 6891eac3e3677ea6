#pragma once

#include "base/clock.h"

#include <optional>
#include <string>

namespace qs {

/// What the user says about a source. An empty field is read from the .env file or worked out from the tables.
struct SourceRequest {
    /// An SQLite file, a project's folder or a URL.
    std::string location;
    std::string envFile;
    /// The queue connection's name in config/queue.php. For a project, several with commas are shown together.
    std::string connection;
    /// "8" or "12.41".
    std::string laravelVersion;
    std::optional<std::string> cachePrefix;
    std::optional<std::string> tablePrefix;
    std::optional<UnixTime> now;

    /// For a project: whether its PHP may be run, and how. Empty is `php`.
    bool usePhp = true;
    std::string phpCommand;
    /// "host" or "host:port", where the project's own name for its database server means nothing on this machine.
    std::string databaseHost;
    /// For a URL that has none. It is never stored.
    std::string password;
};

} // namespace qs
