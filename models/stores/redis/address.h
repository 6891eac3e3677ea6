#pragma once

#include "base/clock.h"
#include "stores/net/endpoint.h"

#include <optional>
#include <vector>

namespace qs::redis {

/// How to reach one database of a server, or a cluster.
struct Address {
    /// For a cluster, any of its nodes.
    std::vector<net::Endpoint> nodes;
    std::string user;
    std::string password;
    std::int64_t database = 0;
    /// Empty when the server has to be asked.
    std::optional<bool> cluster;

    /// For messages, and for telling databases apart. It has no password.
    std::string text() const;
    bool operator==(const Address&) const = default;
};

/// A database, and what the application's client puts before every key in it.
struct Place {
    Address address;
    std::string prefix;
};

struct HorizonPlace : Place {
    /// For how long Horizon keeps the records of such jobs.
    Seconds pendingLifetime = 3600;
    Seconds completedLifetime = 3600;
    Seconds failedLifetime = 604'800;
};

} // namespace qs::redis
