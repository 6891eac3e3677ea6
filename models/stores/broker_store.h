#pragma once

#include "queue/broker.h"
#include "queue/workspace.h"

#include <algorithm>
#include <utility>

namespace qs {

/// Ids of jobs in one connection stay below this, which leaves room to number the connections.
constexpr JobId idsPerConnection = JobId{1} << 48;

/// For a back end that names its jobs by text. The same in every process, and never 0.
JobId hashedJobId(std::string_view name);

constexpr std::string_view changedReason = "A worker has taken it meanwhile.";

Misses missAll(std::size_t rows, std::string_view reason);

/// What Redis, SQS and Beanstalkd share. Between begin() and commit(), pushes and the worker's writes are only noted:
/// a job must not start before its batch's row is committed, nor vanish before its failure is.
class BrokerStore : public JobStore, public Broker {
public:
    /// A job that is ready to be sent.
    struct Message {
        std::string queue;
        std::string payload;
        UnixTime availableAt = 0;
        JobId id = 0;
        bool isRetry = false;
        std::string group;
        std::string deduplicationId;
    };

    /// In the order in which they are sent.
    enum class Step { Renew, Release, Finish, Refund, RefundInPlace, Reserve };

    struct Order {
        JobId id;
        /// The present time for Reserve and Renew, the delay for Release.
        std::int64_t seconds;
    };

    /// First sends whatever an earlier commit could not.
    void begin();
    void commit();
    void rollBack();

    Broker* broker() final { return this; }
    JobId push(const NewJob& job) final;
    Misses pushAll(std::span<const NewJob> jobs) final;

    std::int64_t mostAttempts() const final { return std::numeric_limits<std::int32_t>::max(); }
    void reserve(std::span<const JobId> ids, UnixTime now) final { note(Step::Reserve, ids, now); }
    void renew(std::span<const JobId> ids, UnixTime now) final { note(Step::Renew, ids, now); }
    void refund(std::span<const JobId> ids, bool endReservation) final {
        note(endReservation ? Step::Refund : Step::RefundInPlace, ids, 0);
    }
    void finish(std::span<const JobId> ids) final { note(Step::Finish, ids, 0); }
    void release(JobId id, Seconds delay) final { note(Step::Release, {&id, 1}, delay); }
    std::set<JobId> takeLostClaims() final { return std::exchange(m_lostClaims, {}); }

    /// A queue's name as a failure records it, and back.
    virtual std::string recordedName(std::string_view queue) const { return std::string(queue); }
    virtual std::string nameOfRecorded(std::string_view recorded) const { return std::string(recorded); }

protected:
    /// Writes nothing. Throws an Error, but no StoreError, when the back end cannot take this job.
    virtual Message prepare(const NewJob& job) = 0;
    virtual Misses send(std::span<const Message> messages) = 0;
    /// After a StoreError it is called again with the same orders. It passes over jobs that it no longer holds.
    virtual void perform(Step step, std::span<const Order> orders) = 0;

    void loseClaim(JobId id) { m_lostClaims.insert(id); }

private:
    void note(Step step, std::span<const JobId> ids, std::int64_t seconds);
    void flush();

    bool m_noting = false;
    std::vector<Message> m_unsent;
    std::map<Step, std::vector<Order>> m_orders;
    std::set<JobId> m_lostClaims;
};

} // namespace qs
