#pragma once

#include "base/clock.h"

#include <optional>
#include <string>

namespace qs {

/// What the user says about a source. An empty field is read from the .env file or worked out from the tables.
struct SourceRequest {
    std::string location;
    std::string envFile;
    /// The queue connection's name in config/queue.php.
    std::string connection;
    /// "8" or "12.41".
    std::string laravelVersion;
    std::optional<std::string> cachePrefix;
    std::optional<std::string> tablePrefix;
    std::optional<UnixTime> now;
};

} // namespace qs
