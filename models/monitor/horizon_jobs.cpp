#include "monitor/horizon_jobs.h"

#include "base/error.h"
#include "base/text.h"

namespace qs {

Horizon& requireHorizon(Workspace& workspace) {
    if (!workspace.horizon()) {
        throw Error("This source has no records of Horizon.",
                    "Open a project that uses it, or add ?horizon=PREFIX to a Redis URL.");
    }
    return *workspace.horizon();
}

void forEachHorizonJob(Workspace& workspace, Horizon::List list, const Filter& filter,
                       const std::function<bool(const Horizon::Record&, const DecodedJob&)>& visit) {
    const UnixTime now = workspace.settings().now();
    requireHorizon(workspace).forEach(list, [&](Horizon::Record& record) {
        const DecodedJob job(std::move(record.job), workspace.settings(), now);
        return !filter.matches(job) || visit(record, job);
    });
}

std::string processesText(const Horizon::Supervisor& supervisor) {
    std::vector<std::string> pools;
    pools.reserve(supervisor.processes.size());
    for (const auto& [queue, processes] : supervisor.processes) {
        pools.push_back(cat(queue, ' ', processes));
    }
    return join(pools, ", ");
}

} // namespace qs
