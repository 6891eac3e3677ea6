#pragma once

#include "queue/stores.h"

namespace qs {

/// What can be done to a whole queue in some back ends.
enum class QueueControl { Sample, Purge, Redrive, Kick, Pause };

/// A queue as its back end describes it.
struct BrokerQueue {
    std::string name;
    QueueCounts counts;
    /// "FIFO", "Tube"
    std::string kind;
    Labels facts;
    /// Those that apply to it now.
    std::set<QueueControl> controls;
    /// Counted among the delayed jobs.
    std::int64_t buried = 0;
    Seconds pausedFor = 0;
    /// The job that is next in each state, by that state's name.
    std::vector<std::pair<std::string, Job>> next;
};

/// A back end that keeps each queue apart and has no transactions: Redis, SQS or Beanstalkd.
/// Its JobStore::offer() must be given a queue. Every call may throw Error.
class Broker {
public:
    virtual ~Broker() = default;

    /// Throws unless the server answers, and lets us read.
    virtual void check() = 0;

    /// The queues that a worker takes for `*`.
    virtual std::vector<std::string> queuesToWork() = 0;
    /// Whether a claim can be undone without trace. Only then are jobs claimed ahead of time.
    virtual bool refundsFreely() const { return false; }
    /// Jobs cannot be looked at, so only those that were received are offered.
    virtual bool mustReceive() const { return false; }
    /// Spends an attempt of each job. Returns how many received jobs now wait to be claimed.
    virtual std::size_t receive(const std::string& /*queue*/, std::size_t /*most*/, Seconds /*patience*/) { return 0; }
    /// For a received job that will not be claimed. Unless it is given back, it stays hidden until its time is up.
    virtual void decline(JobId /*id*/, bool /*giveBack*/) {}
    /// Ends a reservation of ours. Finishing the job afterwards does nothing.
    virtual void release(JobId id, Seconds delay) = 0;
    /// The jobs that another worker took between the offer and the commit.
    virtual std::set<JobId> takeLostClaims() = 0;

    /// Changes no job. Empty where queues have no controls.
    virtual std::vector<BrokerQueue> describeQueues() { return {}; }
    virtual std::set<QueueControl> controls() const { return {}; }
    /// For one of controls(). `amount` is the most jobs to sample or kick, or the seconds to pause. Returns how many
    /// jobs it reached.
    virtual std::int64_t control(QueueControl /*control*/, const std::string& /*queue*/, std::int64_t /*amount*/) {
        return 0;
    }
};

} // namespace qs
