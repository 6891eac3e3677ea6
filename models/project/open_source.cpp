#include "project/open_source.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "project/location.h"
#include "project/php_application.h"
#include "project/source_plan.h"
#include "stores/file/file_cache.h"
#include "stores/sql/sql_workspace.h"

namespace qs {
namespace {

/// The jobs' table, or failing that the first of the others that is named.
const sql::TablePlace& mainTable(const sql::Layout& layout) {
    const sql::TablePlace& jobs = layout.tables[sql::Role::Jobs];
    return jobs.name.empty() ? layout.tables[sql::Role::Batches] : jobs;
}

std::unique_ptr<sql::SqlWorkspace> connectTo(const SourcePlan& plan, Access access, std::stop_token stop) {
    const ResolvedSource& source = plan.source;
    if (access == Access::Write && source.settings.fixedNow) {
        throw Error("Nothing can be changed while --now is set.", "Leave it out to work on the queue as it is.");
    }
    auto workspace = std::make_unique<sql::SqlWorkspace>(plan.layout, source.settings, access, std::move(stop));
    if (!workspace->jobs() && !workspace->failures() && !workspace->batches()) {
        throw Error(cat(source.defaultIsElsewhere, source.defaultIsElsewhere.empty() ? "" : " ",
                        mainTable(plan.layout).address.text(), " has no Laravel queue tables."),
                    "It needs jobs, failed_jobs or job_batches. Has `php artisan migrate` run?");
    }
    if (!plan.cacheFolder.empty()) {
        workspace->useCache(file::makeLockStore(plan.lockFolder, source.settings.laravelVersion, access),
                            file::makeCacheStore(plan.cacheFolder, access));
    }
    return workspace;
}

/// The prefix that all of the queue's keys in the lock table have, if they agree.
std::optional<std::string> cachePrefixInUse(sql::SqlWorkspace& workspace, const sql::Layout& layout) {
    std::set<std::string> prefixes;
    if (sql::Connection* database = workspace.connectionOf(sql::Role::Locks)) {
        const std::string statement = cat("SELECT ", database->quoted("key"), " FROM ",
                                          database->quoted(layout.tables[sql::Role::Locks].name), " LIMIT 5000");
        database->query(statement, {}, [&](const sql::Row& row) {
            if (const auto prefix = cachePrefixOf(row.text(0))) {
                prefixes.insert(*prefix);
            }
            return true;
        });
    }
    return prefixes.size() == 1 ? std::optional(*prefixes.begin()) : std::nullopt;
}

/// Only the skeleton of Laravel 11 and later names a migration so.
bool wasCreatedOnLaravel11(Workspace& workspace) {
    RecordStore* records = workspace.records();
    return records && records->hasColumn("migrations", "migration") &&
           records->find("migrations", "migration", php::Value::string("0001_01_01_000002_create_jobs_table"));
}

std::vector<std::pair<std::string, std::string>> detailsOf(const SourcePlan& plan, const sql::SqlWorkspace& workspace) {
    const ResolvedSource& source = plan.source;
    const Settings& settings = source.settings;
    const auto table = [&](sql::Role role, const std::string& otherwise) {
        const sql::TablePlace& place = plan.layout.tables[role];
        return workspace.connectionOf(role) ? cat(place.name, " in ", place.address.text()) : otherwise;
    };
    std::vector<std::pair<std::string, std::string>> details{
        {"Framework", source.framework},
        {"PHP", source.php ? join(source.php->words, " ") : ""},
        {"Connection", settings.connection},
        {"Default queue", settings.defaultQueue},
        {"retry_after", words::span(settings.retryAfter)},
        {"Time zone", settings.timeZone},
        {"Jobs", table(sql::Role::Jobs, "no table")},
        {"Failures", table(sql::Role::Failures, source.failuresElsewhere ? "not in a database" : "no table")},
        {"Batches", table(sql::Role::Batches, "no table")},
        {"Locks", table(sql::Role::Locks, plan.lockFolder.empty() ? "out of reach" : "files in " + plan.lockFolder)},
        {"Cache prefix", settings.cachePrefix ? cat('"', *settings.cachePrefix, '"') : "not known"},
        {"Key", settings.keys.isEmpty() ? "not known" : "known"}};
    std::erase_if(details, [](const auto& detail) { return detail.second.empty(); });
    return details;
}

} // namespace

ResolvedSource openSource(const SourceRequest& request, const Clock& clock, const std::stop_token& stop) {
    SourcePlan plan = isProjectFolder(request.location) ? planProject(request, stop) : planDatabase(request, stop);
    ResolvedSource& source = plan.source;
    Settings& settings = source.settings;
    settings.clock = clock;
    settings.application = source.php ? makePhpApplication(*source.php) : nullptr;
    settings.unseenJobs = source.defaultIsElsewhere;
    const auto workspace = connectTo(plan, Access::Read, stop);
    if (!settings.cachePrefix) {
        settings.cachePrefix = cachePrefixInUse(*workspace, plan.layout);
    }
    if (!settings.lockKeyFormat && wasCreatedOnLaravel11(*workspace)) {
        settings.lockKeyFormat = LockKeyFormat::Hashed;
    }
    source.location = mainTable(plan.layout).address.text();
    source.jobsTable = mainTable(plan.layout).name;
    for (const sql::Role role : sql::allRoles) {
        if (const sql::Connection* database = workspace->connectionOf(role)) {
            source.product =
                source.product.empty() || role == sql::Role::Jobs ? database->productName() : source.product;
            source.remote = source.remote || !plan.layout.tables[role].address.isOnThisMachine();
        }
    }
    source.details = detailsOf(plan, *workspace);
    ResolvedSource resolved = source;
    resolved.connect = [shared = std::make_shared<const SourcePlan>(std::move(plan))](
                           Access access, std::stop_token cancel) -> std::unique_ptr<Workspace> {
        return connectTo(*shared, access, std::move(cancel));
    };
    return resolved;
}

} // namespace qs
