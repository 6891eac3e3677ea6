#pragma once

#include "queue/workspace.h"
#include "stores/sql/schema.h"

namespace qs::sql {

/// All of Laravel's tables that one database has.
class SqlWorkspace final : public Workspace {
public:
    SqlWorkspace(std::unique_ptr<Connection> connection, const TableHints& hints, Settings settings);

    const Schema& schema() const { return m_schema; }
    Connection& connection() { return *m_connection; }

    const Settings& settings() const override { return m_settings; }
    JobStore* jobs() override { return m_jobs.get(); }
    FailureStore* failures() override { return m_failures.get(); }
    BatchStore* batches() override { return m_batches.get(); }
    LockStore* locks() override { return m_locks.get(); }
    CacheStore* cache() override { return m_cache.get(); }
    RecordStore* records() override { return m_records.get(); }

    void transaction(const std::function<void()>& work) override { m_connection->transaction(work); }
    std::int64_t changeToken() override { return m_connection->changeToken(); }
    void cancelOn(std::stop_token stop) override { m_connection->cancelOn(std::move(stop)); }

private:
    std::unique_ptr<Connection> m_connection;
    Schema m_schema;
    Settings m_settings;
    std::unique_ptr<JobStore> m_jobs;
    std::unique_ptr<FailureStore> m_failures;
    std::unique_ptr<BatchStore> m_batches;
    std::unique_ptr<LockStore> m_locks;
    std::unique_ptr<CacheStore> m_cache;
    std::unique_ptr<RecordStore> m_records;
};

} // namespace qs::sql
