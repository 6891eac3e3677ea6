#pragma once

#include "stores/broker_store.h"

namespace qs::redis {
class HorizonRecords;
}

/// Several queue connections as one. Each store borrows what it is given.
namespace qs::mixed {

struct Member {
    /// Those of the application's connections that share these queues.
    std::vector<std::string> connections;
    /// Before its queues' names: nothing for the open connection, else "connection:".
    std::string queuePrefix;
    /// Added to its jobs' ids.
    JobId firstId = 0;
    Seconds retryAfter = 0;
    JobStore* store = nullptr;
    /// The same store, unless it is a table.
    BrokerStore* broker = nullptr;

    bool serves(std::string_view connection) const { return std::ranges::count(connections, connection) > 0; }
};

/// The first member gets the worker's calls, and the jobs whose queues have no other's prefix.
std::unique_ptr<JobStore> joinJobs(std::vector<Member> members);

/// Horizon keeps a second record of each failure on these connections.
struct HorizonCopies {
    /// Null without Horizon.
    redis::HorizonRecords* records = nullptr;
    std::set<std::string> connections;
};

/// Names each failure's queue as the joined jobs do, and keeps Horizon in step.
std::unique_ptr<FailureStore> joinFailures(FailureStore& failures, std::vector<Member> members, HorizonCopies horizon);

} // namespace qs::mixed
