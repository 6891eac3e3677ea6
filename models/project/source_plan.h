#pragma once

#include "project/app_config.h"
#include "project/open_source.h"
#include "stores/sql/schema.h"

namespace qs {

/// What is known about a source before its stores are opened.
struct SourcePlan {
    /// All but its location, its product and the way to connect.
    ResolvedSource source;
    sql::Layout layout;
    /// The folders of the file cache store; empty for any other store.
    std::string cacheFolder;
    std::string lockFolder;
};

/// For an SQLite file or a URL, whose tables have to be looked for.
SourcePlan planDatabase(const SourceRequest& request, const std::stop_token& stop);
/// For a project's folder, whose configuration names them.
SourcePlan planProject(const SourceRequest& request, const std::stop_token& stop);

/// The request's .env file, or no variables at all.
DotEnv readEnvFile(const SourceRequest& request);

} // namespace qs
