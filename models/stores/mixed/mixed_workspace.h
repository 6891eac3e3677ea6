#pragma once

#include "stores/mixed/joined_stores.h"
#include "stores/mixed/layout.h"
#include "stores/redis/horizon_records.h"
#include "stores/sql/sql_workspace.h"

namespace qs::mixed {

/// The stores of a source, in however many back ends they are. Databases are opened at once, the others on first use.
class MixedWorkspace final : public Workspace {
public:
    MixedWorkspace(std::shared_ptr<const Layout> layout, Settings settings, Access access, std::stop_token stop = {});
    ~MixedWorkspace() override;

    sql::SqlWorkspace& tables() { return m_tables; }

    const Settings& settings() const override { return m_tables.settings(); }
    JobStore* jobs() override { return m_jobs; }
    FailureStore* failures() override { return m_failures; }
    BatchStore* batches() override { return m_tables.batches(); }
    LockStore* locks() override;
    CacheStore* cache() override { return m_outerCache ? m_outerCache.get() : m_tables.cache(); }
    RecordStore* records() override { return m_tables.records(); }
    JobStore* jobsOf(std::string_view connection) override;
    std::vector<OpenBroker> brokers() override;
    Horizon* horizon() override { return m_horizon.get(); }
    bool sharesCommitWithFailures(std::string_view connection) override;

    void transaction(const std::function<void()>& work, JobKind gaining = JobKind::Waiting) override;
    void jobsTransaction(const std::function<void()>& work) override;
    std::int64_t changeToken() override;
    void cancelOn(std::stop_token stop) override;

private:
    class UndoableLocks;

    redis::Client& clientFor(const redis::Address& address);
    /// Its store is null when its table does not exist.
    Member& open(const Connection& connection);
    void openCache();
    void joinMembers();
    /// Sends what `work` has asked of the brokers once it has returned, and otherwise drops it.
    void sendAfter(const std::function<void()>& work);

    std::shared_ptr<const Layout> m_layout;
    Access m_access;
    std::stop_token m_stop;
    sql::SqlWorkspace m_tables;
    std::list<std::pair<redis::Address, redis::Client>> m_clients;
    std::unique_ptr<redis::HorizonRecords> m_horizon;
    std::unique_ptr<UndoableLocks> m_outerLocks;
    std::unique_ptr<CacheStore> m_outerCache;

    /// By location.
    std::map<std::string, Member> m_members;
    std::vector<Member> m_shown;
    std::vector<std::unique_ptr<JobList>> m_stores;
    std::map<std::string, JobStore*, std::less<>> m_retryStores;
    JobStore* m_jobs = nullptr;
    FailureStore* m_failures = nullptr;
};

} // namespace qs::mixed
