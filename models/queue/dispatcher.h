#pragma once

#include "payload/outgoing.h"
#include "queue/job_class.h"
#include "queue/workspace.h"

namespace qs {

struct Dispatched {
    enum class Result {
        Queued,
        /// Its unique lock is held.
        Dropped,
        BatchCreated,
    };

    Result result = Result::Queued;
    std::string name;
    std::string queue;
    std::optional<JobId> id;
    std::string uuid;
    std::string batchId;
};

struct OutgoingBatch {
    std::string name;
    std::string queue;
    /// A job may carry a chain, whose links the batch counts too.
    std::vector<OutgoingJob> jobs;
    /// Callback lists and `allowFailures`, by Laravel's names.
    php::Value options = php::Value::array();
};

/// Puts jobs on the queue as Laravel's Bus does. Its writes belong inside a transaction.
class Dispatcher {
public:
    Dispatcher(Workspace& workspace, const JobClasses& classes);

    /// As `dispatch($job)`: a unique job is dropped while its lock is held.
    Dispatched dispatch(const OutgoingJob& job);
    /// As `Bus::dispatch($job)`, which takes no lock.
    Dispatched push(const OutgoingJob& job);
    /// The first entry is the batch, the others are its jobs.
    std::vector<Dispatched> dispatchBatch(OutgoingBatch batch);

    /// Writes nothing, and throws the Error that dispatch() would. Returns the job's queue.
    std::string rehearse(const OutgoingJob& job);

private:
    struct Prepared {
        Dispatched receipt;
        std::string payload;
        Seconds delay = 0;
        std::string deduplicationId;
    };

    const JobClass& classOf(const OutgoingJob& job) const;
    Prepared prepare(const OutgoingJob& job, const std::string& batchQueue) const;
    Dispatched insert(Prepared prepared);
    std::optional<Lock> uniqueLock(const OutgoingJob& job);

    Workspace& m_workspace;
    const JobClasses& m_classes;
    UnixTime m_now;
};

} // namespace qs
