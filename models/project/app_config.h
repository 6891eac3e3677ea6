#pragma once

#include "project/bridge.h"
#include "project/dotenv.h"
#include "project/source_request.h"
#include "queue/settings.h"

#include <stop_token>

namespace qs {

/// What an application's configuration says, in the shape that resources/bridge/Project.php sends.
struct AppConfig {
    php::Value values;
    /// The variables that a .env file does not set, with the defaults that were taken for them.
    std::vector<std::pair<std::string, std::string>> assumed;
};

/// Boots the application. Throws an Error with the application's own when that fails.
AppConfig askApplication(const PhpCommand& command, const std::stop_token& stop);

/// What the config files of Laravel's skeleton make of these variables. `folder` is empty for a bare database.
AppConfig assumeFromEnv(const DotEnv& env, const std::string& folder);

/// For the given queue connection. What the request states wins. Throws Error.
Settings settingsOf(const AppConfig& config, const std::string& connection, const SourceRequest& request);

} // namespace qs
