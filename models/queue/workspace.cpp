#include "queue/workspace.h"

#include "base/error.h"
#include "base/text.h"

namespace qs {
namespace {

template <typename Store>
Store& required(Store* store, std::string_view table, std::string_view artisanCommand) {
    if (!store) {
        throw Error(cat("This database has no ", table, " table."),
                    cat("Create it with `php artisan ", artisanCommand, "` and `php artisan migrate`."));
    }
    return *store;
}

} // namespace

JobStore& Workspace::requireJobs() {
    return required(jobs(), "jobs", "queue:table");
}
FailureStore& Workspace::requireFailures() {
    return required(failures(), "failed_jobs", "queue:failed-table");
}
BatchStore& Workspace::requireBatches() {
    return required(batches(), "job_batches", "queue:batches-table");
}

LockStore& Workspace::requireLocks() {
    if (!settings().reachesCache()) {
        throw Error("The application keeps its locks outside this database.",
                    "Open the project itself. Its cache store must be `database`, `redis` or `file`.");
    }
    return required(locks(), "cache_locks", "cache:table");
}

JobList& Workspace::requireList(JobKind kind) {
    return kind == JobKind::Failed ? static_cast<JobList&>(requireFailures()) : requireJobs();
}

} // namespace qs
