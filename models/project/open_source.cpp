#include "project/open_source.h"

#include "base/error.h"
#include "project/location.h"
#include "project/php_application.h"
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

} // namespace

ResolvedSource openSource(const SourceRequest& request, const Clock& clock, const std::stop_token& stop) {
    SourcePlan plan = isProjectFolder(request.location) ? planProject(request, stop)
                      : isBrokerUrl(request.location)   ? planBroker(request, stop)
                                                        : planDatabase(request, stop);
    Settings& settings = plan.source.settings;
    settings.clock = clock;
    settings.application = plan.source.php ? makePhpApplication(*plan.source.php) : nullptr;
    shareSettings(plan);
    survey(plan, stop);
    shareSettings(plan);
    ResolvedSource resolved = plan.source;
    resolved.connect = [shared = std::make_shared<const SourcePlan>(std::move(plan))](
                           Access access, std::stop_token cancel) -> std::unique_ptr<Workspace> {
        if (access == Access::Write && shared->source.settings.fixedNow) {
            throw Error("Nothing can be changed while --now is set.", "Leave it out to work on the queue as it is.");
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
