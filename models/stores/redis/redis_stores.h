#pragma once

#include "stores/broker_store.h"
#include "stores/redis/horizon_records.h"
#include "stores/redis/job_reader.h"

/// Each store borrows what it is given.
namespace qs::redis {

/// `horizon` may be null.
std::unique_ptr<BrokerStore> makeJobStore(Client& client, const std::string& prefix, const Settings& settings,
                                          Sightings& sightings, HorizonRecords* horizon);
/// It lists the locks of unique jobs and of WithoutOverlapping; others cannot be told from cached values or sessions.
std::unique_ptr<LockStore> makeLockStore(Client& client, std::string prefix, const Settings& settings);
std::unique_ptr<CacheStore> makeCacheStore(Client& client, std::string prefix, const Settings& settings);
/// Horizon's failed jobs, for a source that has no table of them.
std::unique_ptr<FailureStore> makeFailureStore(HorizonRecords& horizon);

} // namespace qs::redis
