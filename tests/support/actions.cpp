#include "support/actions.h"

#include "actions/interrupted.h"
#include "actions/undo.h"
#include "base/text.h"

#include <numeric>

namespace qs::test {

ActionReport performOn(const Database& database, const Action& action, const OnProgress& progress) {
    const ResolvedSource source = database.source();
    return perform(action, *source.open(Access::Write), History(source), progress);
}

ActionReport undoOn(const Database& database) {
    const History history(database.source());
    finishInterrupted(*database.workspace(), history);
    return performOn(database, undoAction(history, history.entryToUndo({})));
}

std::vector<JobId> idsUpTo(int last) {
    std::vector<JobId> ids(static_cast<std::size_t>(last));
    std::iota(ids.begin(), ids.end(), 1);
    return ids;
}

std::string dumpOf(const Database& database) {
    std::string dump;
    for (const std::string_view table : {"jobs", "failed_jobs", "job_batches", "cache_locks"}) {
        dump += database.query(cat("SELECT * FROM ", table, " ORDER BY 1")) + '\n';
    }
    return dump;
}

std::string keyedJob(std::string_view shortClass, std::string_view key, std::string_view script,
                     std::string_view more) {
    return cat(R"({"job": "App\\Jobs\\)", shortClass, R"(", "arguments": {"label": "job-)", key, R"(", "key": ")", key,
               R"(", "script": [)", script, "]}", more.empty() ? "" : ", ", more, '}');
}

std::string batchOf(const std::vector<std::string>& members, std::string_view more) {
    return cat(R"({"name": "Export", "batch": [)", join(members, ","), ']', more.empty() ? "" : ", ", more, '}');
}

std::string chainOfJobs(const std::vector<std::string>& links) {
    return cat(R"({"chain": [)", join(links, ","), "]}");
}

} // namespace qs::test
