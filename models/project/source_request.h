#pragma once

#include "base/clock.h"
#include "project/prompt.h"

#include <optional>
#include <set>
#include <string>

namespace qs {

/// What the user says about a source. An empty field is read from the .env file or worked out from the tables.
struct SourceRequest {
    /// An SQLite file, a project's folder or a URL. With SSH: ssh://HOST/FOLDER, or ?ssh=HOST in the URL.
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
    /// For a URL that has none. Like the key, it is stored nowhere but in the keychain.
    std::string password;
    /// As APP_KEY.
    std::string appKey;
    /// The names of the secrets that are still to come, from the keychain or from the user.
    std::set<std::string> withheld;
    /// Empty when there is nobody to ask.
    Prompter ask;

    /// Nothing can be written, and nothing unlocks it.
    bool readOnly = false;

    /// Empty unless it is a saved connection.
    struct Saved {
        std::string id;
        std::string name;
        std::string colour;
    };
    Saved saved;
};

/// With the settings that it leaves out taken from `earlier`.
SourceRequest filledIn(SourceRequest request, const SourceRequest& earlier);

} // namespace qs
