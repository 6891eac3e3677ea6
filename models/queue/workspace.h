#pragma once

#include "queue/abilities.h"
#include "queue/settings.h"
#include "queue/stores.h"

#include <memory>
#include <stop_token>

namespace qs {

class Horizon;

struct OpenBroker {
    /// What stands before its queues' names in this workspace: nothing, or "connection:".
    std::string queuePrefix;
    /// What is added to its jobs' ids.
    JobId firstId = 0;
    Broker* broker = nullptr;
};

/// The stores of one source, open for one thread. Any of them may be absent.
class Workspace {
public:
    virtual ~Workspace() = default;

    virtual const Settings& settings() const = 0;
    virtual JobStore* jobs() = 0;
    virtual FailureStore* failures() = 0;
    virtual BatchStore* batches() = 0;
    virtual LockStore* locks() = 0;
    virtual CacheStore* cache() = 0;
    virtual RecordStore* records() = 0;
    /// The store of one queue connection, for a retry. Null when that connection is not open.
    virtual JobStore* jobsOf(std::string_view connection) {
        return connection == settings().connection ? jobs() : nullptr;
    }
    /// The back ends of jobs() that are not tables.
    virtual std::vector<OpenBroker> brokers() { return {}; }
    virtual Horizon* horizon() { return nullptr; }
    /// Whether one commit covers both the failures and that connection's jobs.
    virtual bool sharesCommitWithFailures(std::string_view connection) = 0;

    /// Runs `work` as the only writer, and keeps all of its changes or none. Keep it under 100 ms.
    /// A broker has no transactions: what push() and the worker ask of it is sent after the commit, the rest at once.
    /// Where the two lists are in different databases, the one `gaining` jobs commits first: a crash between the
    /// commits then leaves a job in both, never in neither.
    virtual void transaction(const std::function<void()>& work, JobKind gaining = JobKind::Waiting) = 0;
    /// As transaction(), for work that writes to the open connection's jobs alone.
    virtual void jobsTransaction(const std::function<void()>& work) { transaction(work, JobKind::Failed); }
    /// Differs from its last value when another connection has written since.
    virtual std::int64_t changeToken() = 0;
    /// From now on, a stop request makes reads and waits throw Cancelled.
    virtual void cancelOn(std::stop_token stop) = 0;

    JobList* list(JobKind kind) { return kind == JobKind::Failed ? static_cast<JobList*>(failures()) : jobs(); }
    Moment moment() const { return {settings().now(), settings().retryAfter}; }

    /// These throw an Error that names the missing table.
    JobStore& requireJobs();
    FailureStore& requireFailures();
    BatchStore& requireBatches();
    LockStore& requireLocks();
    JobList& requireList(JobKind kind);
};

enum class Access { Read, Write };

/// A place with queues in it, from which each thread opens its own workspace.
struct Source {
    /// For titles: "database.sqlite".
    std::string name;
    /// The same for the same database however it was named. It has no password.
    std::string location;
    Settings settings;
    std::function<std::unique_ptr<Workspace>(Access, std::stop_token)> connect;
    /// "SQLite", "MariaDB"
    std::string product;
    bool remote = false;
    /// Tells apart the queues of one database. Empty for a broker.
    std::string jobsTable;
    Inabilities inabilities;
    /// What there is beyond jobs: Horizon's records, and queues that have controls of their own.
    bool hasHorizon = false;
    bool hasQueueControls = false;

    /// Safe to call from any thread. Throws Error.
    std::unique_ptr<Workspace> open(Access access, std::stop_token stop = {}) const {
        return connect(access, std::move(stop));
    }
};

} // namespace qs
