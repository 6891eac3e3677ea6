#include "stores/sql/sql_workspace.h"

#include "stores/sql/drivers.h"
#include "stores/sql/import_check.h"
#include "stores/sql/sql_stores.h"

namespace qs::sql {
namespace {

/// The first of the connections commits first.
void nestTransactions(std::span<Connection* const> connections, const std::function<void()>& work) {
    connections.empty()
        ? work()
        : connections.back()->transaction([&] { nestTransactions(connections.first(connections.size() - 1), work); });
}

} // namespace

SqlWorkspace::SqlWorkspace(Layout layout, Settings settings, Access access, std::stop_token stop)
    : m_layout(std::move(layout)), m_settings(std::move(settings)), m_access(access), m_stop(std::move(stop)) {
    const auto storeFor = [&](Role role, const auto& make) {
        const TablePlace& place = m_layout.tables[role];
        Database* database = m_places[role] = databaseWith(place, role);
        return database ? make(Table{*database->connection, place.name, database->tables.at(place.name)}) : nullptr;
    };
    m_jobs = storeFor(Role::Jobs, makeJobStore);
    m_failures =
        storeFor(Role::Failures, [&](const Table& table) { return makeFailureStore(table, m_settings.timeZone); });
    m_batches = storeFor(Role::Batches, makeBatchStore);
    m_locks = storeFor(Role::Locks, makeLockStore);
    m_cache = m_settings.cacheIsInDatabase ? storeFor(Role::Cache, makeCacheStore) : nullptr;
}

JobStore* SqlWorkspace::openJobs(const TablePlace& place) {
    const Database* database = databaseWith(place, Role::Jobs);
    if (!database) {
        return nullptr;
    }
    const Table table{*database->connection, place.name, database->tables.at(place.name)};
    return m_otherJobs.emplace_back(database->connection.get(), makeJobStore(table)).second.get();
}

std::vector<std::string> SqlWorkspace::checkImports() const {
    std::vector<std::string> notices;
    for (const Role role : allRoles) {
        if (const Database* database = m_places[role]) {
            const std::string& name = m_layout.tables[role].name;
            notices.push_back(checkImport({*database->connection, name, database->tables.at(name)}, role));
        }
    }
    std::erase(notices, "");
    return notices;
}

RecordStore* SqlWorkspace::records() {
    if (!m_records && !m_layout.models.database.empty()) {
        const Database& database = open(m_layout.models);
        m_records = makeRecordStore(*database.connection, database.tables, m_layout);
    }
    return m_records.get();
}

void SqlWorkspace::transaction(const std::function<void()>& work, JobKind gaining) {
    const bool failuresFirst = gaining == JobKind::Failed;
    std::vector<Connection*> connections;
    for (const Role role : {failuresFirst ? Role::Failures : Role::Jobs, Role::Jobs, Role::Failures, Role::Batches,
                            Role::Locks, Role::Cache}) {
        if (Connection* connection = connectionOf(role);
            connection && std::ranges::count(connections, connection) == 0) {
            connections.push_back(connection);
        }
    }
    for (const auto& [connection, store] : m_otherJobs) {
        if (std::ranges::count(connections, connection) == 0) {
            connections.insert(failuresFirst ? connections.end() : connections.begin(), connection);
        }
    }
    nestTransactions(connections, work);
}

std::int64_t SqlWorkspace::changeToken() {
    std::int64_t sum = 0;
    for (const Database& database : m_databases) {
        sum += database.connection->changeToken();
    }
    return sum;
}

void SqlWorkspace::cancelOn(std::stop_token stop) {
    m_stop = std::move(stop);
    for (const Database& database : m_databases) {
        database.connection->cancelOn(m_stop);
    }
}

SqlWorkspace::Database* SqlWorkspace::databaseWith(const TablePlace& place, Role role) {
    Database* database = place.name.empty() ? nullptr : &open(place.address);
    const bool exists =
        database && database->tables.contains(place.name) && hasColumnsFor(role, database->tables.at(place.name));
    return exists ? database : nullptr;
}

SqlWorkspace::Database& SqlWorkspace::open(const Address& address) {
    if (const auto found = std::ranges::find(m_databases, address, &Database::address); found != m_databases.end()) {
        return *found;
    }
    auto connection = openDatabase(address, m_access, m_stop);
    ColumnsByTable tables = connection->tables();
    return m_databases.emplace_back(Database{address, std::move(connection), std::move(tables)});
}

} // namespace qs::sql
