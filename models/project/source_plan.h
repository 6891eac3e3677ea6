#pragma once

#include "project/app_config.h"
#include "project/open_source.h"
#include "stores/mixed/layout.h"

namespace qs {

/// What is known about a source before its stores are opened.
struct SourcePlan {
    /// All but its location, its product and the way to connect.
    ResolvedSource source;
    mixed::Layout layout;
    /// A skeleton names a connection for every driver, so only some are tried: those with a sign of use, or else
    /// those that the user has named.
    std::set<std::string> connectionsInUse;
    std::set<std::string> connectionsAskedFor;
};

/// Null unless the request's location is as an SSH host sees it.
using SharedTunnel = std::shared_ptr<ssh::Tunnel>;

/// For an SQLite file or a URL, whose tables have to be looked for.
SourcePlan planDatabase(const SourceRequest& request, const SharedTunnel& tunnel, const std::stop_token& stop);
/// For the URL of Redis, SQS or Beanstalkd.
bool isBrokerUrl(const std::string& location);
SourcePlan planBroker(const SourceRequest& request, const SharedTunnel& tunnel, const std::stop_token& stop);
/// For a project's folder, whose configuration names them.
SourcePlan planProject(const SourceRequest& request, const SharedTunnel& tunnel, const std::stop_token& stop);

/// The request's .env file, or no variables at all.
DotEnv readEnvFile(const SourceRequest& request);

} // namespace qs
