#pragma once

#include "stores/broker_store.h"
#include "stores/redis/horizon_records.h"
#include "stores/redis/job_reader.h"

namespace qs::redis {

/// The worker's side of Laravel's protocol. It looks at the head of a list, and then reserves those of the jobs that
/// are still there. A reservation's score has a fraction, which marks it as ours and keeps the order of our claims.
class Reservations {
public:
    using Step = BrokerStore::Step;
    using Order = BrokerStore::Order;

    Reservations(QueueKeys& keys, JobReader& reader, HorizonFeed& horizon)
        : m_keys(keys), m_reader(reader), m_horizon(horizon) {}

    /// Unless `fromHead`, it starts behind the jobs that were passed over before.
    void offer(const std::string& queue, bool fromHead, const Moment& moment, const CandidateVisitor& visit);
    /// Returns the jobs that another worker got first.
    std::vector<JobId> reserve(std::span<const Order> orders);
    std::set<JobId> stillHeld(std::span<const Claim> claims);
    void change(Step step, std::span<const Order> orders);

private:
    struct Offered {
        std::string queue;
        std::string payload;
        std::int64_t index = 0;
    };

    struct Held {
        std::string queue;
        /// Its bytes in the list, and in the set of reserved jobs.
        std::string original;
        std::string member;
        double score = 0;
    };

    /// Returns false when the visitor has stopped at this row.
    bool offerRow(const Job& row, std::int64_t index, UnixTime now, const CandidateVisitor& visit);
    Command argumentsFor(Step step, Held& held, std::int64_t seconds) const;
    double nextScore(UnixTime now);
    bool holds(JobId id, UnixTime now) const;
    void adopt(std::span<const Claim> claims);

    QueueKeys& m_keys;
    JobReader& m_reader;
    HorizonFeed& m_horizon;
    /// By queue: how many jobs at its head were offered, and are still there.
    std::map<std::string, std::int64_t> m_passed;
    std::unordered_map<JobId, Offered> m_offered;
    std::unordered_map<JobId, Held> m_held;
    bool m_hasReserved = false;
    UnixTime m_scoredAt = 0;
    int m_fraction = 0;
};

} // namespace qs::redis
