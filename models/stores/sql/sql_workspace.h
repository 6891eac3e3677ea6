#pragma once

#include "queue/workspace.h"
#include "stores/sql/schema.h"

#include <list>

namespace qs::sql {

/// Those of Laravel's tables that exist, on however many connections they are.
class SqlWorkspace final : public Workspace {
public:
    SqlWorkspace(Layout layout, Settings settings, Access access, std::stop_token stop = {});

    /// Null when that table does not exist.
    Connection* connectionOf(Role role) const { return m_places[role] ? m_places[role]->connection.get() : nullptr; }
    /// The table of another queue connection, which joins the transactions from now on. Null when it does not exist.
    JobStore* openJobs(const TablePlace& place);
    /// The notices of checkImport(), which may throw, on each table.
    std::vector<std::string> checkImports() const;

    const Settings& settings() const override { return m_settings; }
    JobStore* jobs() override { return m_jobs.get(); }
    FailureStore* failures() override { return m_failures.get(); }
    BatchStore* batches() override { return m_batches.get(); }
    LockStore* locks() override { return m_locks.get(); }
    CacheStore* cache() override { return m_cache.get(); }
    RecordStore* records() override;
    bool sharesCommitWithFailures(std::string_view /*connection*/) override {
        return connectionOf(Role::Jobs) == connectionOf(Role::Failures);
    }

    void transaction(const std::function<void()>& work, JobKind gaining = JobKind::Waiting) override;
    std::int64_t changeToken() override;
    void cancelOn(std::stop_token stop) override;

private:
    struct Database {
        Address address;
        std::unique_ptr<Connection> connection;
        ColumnsByTable tables;
    };

    Database& open(const Address& address);
    /// Null unless the table exists, with the columns of that role.
    Database* databaseWith(const TablePlace& place, Role role);

    Layout m_layout;
    Settings m_settings;
    Access m_access;
    std::stop_token m_stop;
    std::list<Database> m_databases;
    ByRole<Database*> m_places;
    std::unique_ptr<JobStore> m_jobs;
    std::vector<std::pair<Connection*, std::unique_ptr<JobStore>>> m_otherJobs;
    std::unique_ptr<FailureStore> m_failures;
    std::unique_ptr<BatchStore> m_batches;
    std::unique_ptr<LockStore> m_locks;
    std::unique_ptr<CacheStore> m_cache;
    std::unique_ptr<RecordStore> m_records;
};

} // namespace qs::sql
