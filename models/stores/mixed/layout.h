#pragma once

#include "queue/abilities.h"
#include "queue/settings.h"
#include "stores/redis/address.h"
#include "stores/sql/schema.h"
#include "stores/sqs/address.h"

#include <variant>

namespace qs::redis {
class Sightings;
}
namespace qs::sqs {
struct Memory;
}

namespace qs::mixed {

/// Where a queue connection keeps its jobs. A bare endpoint is Beanstalkd's.
using QueuePlace = std::variant<sql::TablePlace, redis::Place, sqs::Address, net::Endpoint>;

struct Connection {
    Connection(Settings ownSettings, QueuePlace ownPlace);

    /// With its name, its default queue and its `retry_after`.
    Settings settings;
    QueuePlace place;
    /// From 1 when it is shown beside the open one, which sets its jobs' ids apart. Otherwise only retries go to it.
    std::int64_t number = 0;
    std::shared_ptr<redis::Sightings> sightings;
    std::shared_ptr<sqs::Memory> memory;

    const std::string& name() const { return settings.connection; }
    const sql::TablePlace* table() const { return std::get_if<sql::TablePlace>(&place); }
    /// The same for connections that share their queues. It has no password.
    std::string location() const;
    bool isOnThisMachine() const;
    /// Empty for a table.
    std::string product() const;
    Inabilities inabilities() const;
    /// Why some of its jobs may not be listed; empty when all are.
    std::string blindSpot() const;
};

/// The highest number that keeps ids within what JSON's readers hold exactly.
constexpr std::int64_t mostConnections = 31;

/// Where everything of a source is.
struct Layout {
    /// Failures, batches, the database cache, and the open connection's jobs if they are in a table.
    sql::Layout tables;
    /// The open one comes first. Empty for a bare database.
    std::vector<Connection> connections;
    /// For the cache stores that are not in a database.
    std::optional<redis::Place> redisCache;
    std::optional<redis::Place> redisLocks;
    std::string cacheFolder;
    std::string lockFolder;
    std::optional<redis::HorizonPlace> horizon;
};

} // namespace qs::mixed
