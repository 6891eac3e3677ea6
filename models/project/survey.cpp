#include "project/survey.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "stores/mixed/mixed_workspace.h"

namespace qs {
namespace {

/// The jobs' table, or failing that the batches'.
const sql::TablePlace& mainTableOf(const sql::Layout& layout) {
    const sql::TablePlace& jobs = layout.tables[sql::Role::Jobs];
    return jobs.name.empty() ? layout.tables[sql::Role::Batches] : jobs;
}

class Surveyor {
public:
    Surveyor(SourcePlan& plan, const std::stop_token& stop)
        : m_plan(plan),
          m_source(plan.source),
          m_layout(plan.layout),
          m_stop(stop),
          m_workspace(std::make_shared<mixed::Layout>(plan.layout), plan.source.settings, Access::Read, stop) {}

    void run() {
        requireQueue(m_workspace, m_plan);
        std::ranges::move(m_workspace.tables().checkImports(), std::back_inserter(m_source.notices));
        if (Broker* own = m_workspace.jobs() ? m_workspace.jobs()->broker() : nullptr) {
            own->check();
        }
        tryCache();
        tryHorizon();
        chooseShown();
        Settings& settings = m_source.settings;
        if (!settings.cachePrefix) {
            settings.cachePrefix = cachePrefixInUse();
        }
        if (!settings.lockKeyFormat && wasCreatedOnLaravel11()) {
            settings.lockKeyFormat = LockKeyFormat::Hashed;
        }
        describeConnections();
        describeTables();
        m_source.details = details();
    }

private:
    const mixed::Connection* ownBroker() const {
        return m_layout.connections.empty() || m_layout.connections.front().table() ? nullptr
                                                                                    : &m_layout.connections.front();
    }

    void tryCache() {
        const std::string trouble = !m_layout.redisCache ? "" : troubleWith([&] {
            for (const auto* place : {&*m_layout.redisCache, &*m_layout.redisLocks}) {
                redis::Client(place->address, Access::Read, m_stop).read({"TTL", place->prefix});
            }
        });
        if (!trouble.empty()) {
            m_source.notices.push_back("Locks and pauses are out of reach. " + trouble);
            m_source.settings.outerCacheIsOpen = false;
            m_layout.redisCache = m_layout.redisLocks = std::nullopt;
        }
    }

    void tryHorizon() {
        const std::string trouble = !m_layout.horizon ? "" : troubleWith([&] { m_workspace.horizon()->supervisors(); });
        if (!trouble.empty()) {
            m_source.notices.push_back("Horizon's records are out of reach. " + trouble);
            m_layout.horizon.reset();
        }
        m_source.hasHorizon = m_layout.horizon.has_value();
    }

    /// Those that the newest failures name.
    std::set<std::string> connectionsThatFailed() {
        std::set<std::string> names;
        if (FailureStore* failures = m_workspace.tables().failures(); failures && m_layout.connections.size() > 1) {
            failures->scan({.newestFirst = true, .detail = Detail::Columns}, [&](const std::vector<Job>& rows) {
                std::ranges::for_each(rows, [&](const Job& row) { names.insert(row.failure->connection); });
                return false;
            });
        }
        return names;
    }

    void chooseShown() {
        m_plan.connectionsInUse.merge(connectionsThatFailed());
        std::set<std::string> shownLocations;
        for (mixed::Connection& connection : m_layout.connections) {
            const bool isOwn = shownLocations.empty();
            const bool isNamed = m_plan.connectionsAskedFor.contains(connection.name());
            if (!(isOwn || isNamed || m_plan.connectionsInUse.contains(connection.name())) ||
                !shownLocations.insert(connection.location()).second || isOwn) {
                continue;
            }
            const auto place =
                std::ranges::find(m_source.connections, connection.name()) - m_source.connections.begin();
            bool hasStore = true;
            std::string trouble = "It is not among those asked for.";
            if ((isNamed || m_plan.connectionsAskedFor.empty()) && m_workspace.jobs() &&
                place < mixed::mostConnections) {
                trouble = troubleWith([&] {
                    JobStore* jobs = m_workspace.jobsOf(connection.name());
                    hasStore = jobs != nullptr;
                    if (hasStore && jobs->broker()) {
                        jobs->broker()->check();
                    }
                });
                if (!trouble.empty()) {
                    m_source.notices.push_back(
                        cat("The connection \"", connection.name(), "\" is not shown. ", trouble));
                }
            }
            if (!trouble.empty()) {
                m_source.settings.unseenJobs = cat("The connection \"", connection.name(), "\" is not open.");
            }
            connection.number = trouble.empty() && hasStore ? place + 1 : 0;
        }
    }

    /// The prefix that all of the queue's locks have, if they agree.
    std::optional<std::string> cachePrefixInUse() {
        std::set<std::string> prefixes;
        const auto note = [&](std::string_view key) {
            if (const auto prefix = cachePrefixOf(key)) {
                prefixes.insert(*prefix);
            }
            return true;
        };
        if (m_layout.redisLocks) {
            std::ranges::for_each(m_workspace.locks()->list({}), note, &Lock::key);
        } else if (sql::Connection* database = m_workspace.tables().connectionOf(sql::Role::Locks)) {
            database->query(cat("SELECT ", database->quoted("key"), " FROM ",
                                database->quoted(m_layout.tables.tables[sql::Role::Locks].name), " LIMIT 5000"),
                            {}, [&](const sql::Row& row) { return note(row.text(0)); });
        }
        return prefixes.size() == 1 ? std::optional(*prefixes.begin()) : std::nullopt;
    }

    /// Only the skeleton of Laravel 11 and later names a migration so.
    bool wasCreatedOnLaravel11() {
        RecordStore* records = m_workspace.records();
        return records && records->hasColumn("migrations", "migration") &&
               records->find("migrations", "migration", php::Value::string("0001_01_01_000002_create_jobs_table"));
    }

    void describeConnections() {
        Settings& settings = m_source.settings;
        for (const mixed::Connection& connection : m_layout.connections) {
            const bool isOwn = &connection == &m_layout.connections.front();
            if (!isOwn && connection.number == 0) {
                continue;
            }
            const Inabilities lacks = connection.inabilities();
            if (isOwn) {
                m_source.inabilities = lacks;
            } else {
                settings.otherConnections.emplace(connection.name(), connection.settings.retryAfter);
                // What only some of them lack is reported job by job.
                std::erase_if(m_source.inabilities, [&](const auto& lack) { return !lacks.contains(lack.first); });
            }
            const bool hidesJobs = !connection.blindSpot().empty();
            if (hidesJobs && !contains(settings.unseenJobs, connection.blindSpot())) {
                settings.unseenJobs += (settings.unseenJobs.empty() ? "" : " ") + connection.blindSpot();
            }
            m_source.hasQueueControls = m_source.hasQueueControls || hidesJobs;
            m_source.remote = m_source.remote || !connection.isOnThisMachine();
        }
    }

    void describeTables() {
        const sql::TablePlace& main = mainTableOf(m_layout.tables);
        m_source.location = ownBroker() ? ownBroker()->location() : main.address.text();
        m_source.jobsTable = ownBroker() ? "" : main.name;
        for (const sql::Role role : sql::allRoles) {
            if (const sql::Connection* database = m_workspace.tables().connectionOf(role)) {
                m_source.product =
                    m_source.product.empty() || role == sql::Role::Jobs ? database->productName() : m_source.product;
                m_source.remote = m_source.remote || !m_layout.tables.tables[role].address.isOnThisMachine();
            }
        }
        m_source.product = ownBroker() ? ownBroker()->product() : m_source.product;
        m_source.remote =
            m_source.remote || (m_layout.redisLocks && !m_layout.redisLocks->address.nodes.front().isOnThisMachine());
    }

    Labels details() {
        const Settings& settings = m_source.settings;
        const auto table = [&](sql::Role role, const std::string& otherwise) {
            const sql::TablePlace& place = m_layout.tables.tables[role];
            return m_workspace.tables().connectionOf(role) ? cat(place.name, " in ", place.address.text()) : otherwise;
        };
        const auto keys = [](const redis::Place& place) {
            return cat('"', place.prefix, "\" in ", place.address.text());
        };
        const std::string noFailures = m_layout.horizon && m_workspace.failures() ? "Horizon's"
                                       : m_source.failuresElsewhere               ? "not in a database"
                                                                                  : "no table";
        const std::string noLocks = m_layout.lockFolder.empty() ? "out of reach" : "files in " + m_layout.lockFolder;
        Labels all{{"Framework", m_source.framework},
                   {"PHP", m_source.php ? join(m_source.php->words, " ") : ""},
                   {"Connection", settings.connection},
                   {"Default queue", settings.defaultQueue},
                   {"retry_after", words::span(settings.retryAfter)},
                   {"Time zone", settings.timeZone},
                   {"Jobs", ownBroker() ? ownBroker()->location() : table(sql::Role::Jobs, "no table")}};
        for (const mixed::Connection& connection : m_layout.connections) {
            all.emplace_back("Jobs of " + connection.name(), connection.number > 0 ? connection.location() : "");
        }
        all.insert(all.end(),
                   {{"Failures", table(sql::Role::Failures, noFailures)},
                    {"Batches", table(sql::Role::Batches, "no table")},
                    {"Locks", m_layout.redisLocks ? keys(*m_layout.redisLocks) : table(sql::Role::Locks, noLocks)},
                    {"Horizon", m_layout.horizon ? keys(*m_layout.horizon) : ""},
                    {"Cache prefix", settings.cachePrefix ? cat('"', *settings.cachePrefix, '"') : "not known"},
                    {"Key", settings.keys.isEmpty() ? "not known" : "known"}});
        std::erase_if(all, [](const auto& detail) { return detail.second.empty(); });
        return all;
    }

    SourcePlan& m_plan;
    ResolvedSource& m_source;
    mixed::Layout& m_layout;
    const std::stop_token& m_stop;
    mixed::MixedWorkspace m_workspace;
};

} // namespace

void requireQueue(Workspace& workspace, const SourcePlan& plan) {
    if (const std::string& why = plan.source.defaultIsElsewhere;
        !workspace.jobs() && !workspace.failures() && !workspace.batches()) {
        throw Error(cat(why, why.empty() ? "" : " ", mainTableOf(plan.layout.tables).address.text(),
                        " has no Laravel queue tables."),
                    "It needs jobs, failed_jobs or job_batches. Has `php artisan migrate` run?");
    }
}

void survey(SourcePlan& plan, const std::stop_token& stop) {
    Surveyor(plan, stop).run();
}

} // namespace qs
