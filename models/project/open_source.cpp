#include "project/open_source.h"

#include "base/error.h"
#include "base/text.h"
#include "project/location.h"
#include "project/php_application.h"
#include "project/ssh/tunnel.h"
#include "project/survey.h"
#include "stores/mixed/mixed_workspace.h"

namespace qs {
namespace {

/// Each connection keeps its own name, default queue and `retry_after`.
void shareSettings(SourcePlan& plan) {
    for (mixed::Connection& connection : plan.layout.connections) {
        const Settings own = std::exchange(connection.settings, plan.source.settings);
        connection.settings.connection = own.connection;
        connection.settings.defaultQueue = own.defaultQueue;
        connection.settings.retryAfter = own.retryAfter;
    }
}

SourcePlan surveyedPlan(const SourceRequest& request, const SharedTunnel& tunnel, const Clock& clock,
                        const std::stop_token& stop) {
    const bool isFolder = tunnel ? !isUrl(request.location) : isProjectFolder(request.location);
    SourcePlan plan = isFolder                        ? planProject(request, tunnel, stop)
                      : isBrokerUrl(request.location) ? planBroker(request, tunnel, stop)
                                                      : planDatabase(request, tunnel, stop);
    Settings& settings = plan.source.settings;
    settings.clock = clock;
    settings.application = plan.source.php ? makePhpApplication(*plan.source.php) : nullptr;
    shareSettings(plan);
    survey(plan, stop);
    shareSettings(plan);
    return plan;
}

SourcePlan surveyedThroughSsh(SourceRequest request, const SshLocation& location, const Clock& clock,
                              const std::stop_token& stop) {
    const auto tunnel = std::make_shared<ssh::Tunnel>(ssh::Destination::parse(location.host), request.ask, stop);
    request.location = location.target;
    try {
        SourcePlan plan = surveyedPlan(request, tunnel, clock, stop);
        plan.source.name += " on " + tunnel->name();
        plan.source.details.emplace(plan.source.details.begin(), "SSH", tunnel->name());
        return plan;
    } catch (const Cancelled&) {
        throw;
    } catch (const StoreError& error) {
        // The client sees only that its connection was closed.
        const std::string refusal = tunnel->lastRefusal();
        if (refusal.empty()) {
            throw;
        }
        throw StoreError(cat("SSH works, but ", tunnel->name(), " cannot reach the server: ", refusal, '.'),
                         error.what());
    }
}

} // namespace

Error readOnlyError() {
    return Error("This connection is read-only, so nothing in it can be changed.",
                 "Turn that off in the saved connection, or leave out --read-only.");
}

ResolvedSource openSource(const SourceRequest& request, const Clock& clock, const std::stop_token& stop) {
    const SshLocation location = SshLocation::of(request.location);
    SourcePlan plan = location.host.empty() && !isRemoteProject(request.location)
                          ? surveyedPlan(request, nullptr, clock, stop)
                          : surveyedThroughSsh(request, location, clock, stop);
    plan.source.name = request.saved.name.empty() ? plan.source.name : request.saved.name;
    ResolvedSource resolved = plan.source;
    resolved.connect = [shared = std::make_shared<const SourcePlan>(std::move(plan)), readOnly = request.readOnly](
                           Access access, std::stop_token cancel) -> std::unique_ptr<Workspace> {
        if (access == Access::Write && shared->source.settings.fixedNow) {
            throw Error("Nothing can be changed while --now is set.", "Leave it out to work on the queue as it is.");
        }
        if (access == Access::Write && readOnly) {
            throw readOnlyError();
        }
        auto workspace =
            std::make_unique<mixed::MixedWorkspace>(std::shared_ptr<const mixed::Layout>(shared, &shared->layout),
                                                    shared->source.settings, access, std::move(cancel));
        requireQueue(*workspace, *shared);
        return workspace;
    };
    return resolved;
}

} // namespace qs
