#pragma once

#include "base/clock.h"
#include "php/keyring.h"
#include "queue/application.h"

#include <map>
#include <memory>
#include <optional>
#include <string>

namespace qs {

/// The forms that the key of a job's lock has had.
enum class LockKeyFormat {
    /// Laravel 8 to 10: a unique key has nothing between class and id.
    Joined,
    /// 11.0 to 12.40.
    Separated,
    /// 12.41 to 12.53: a job's displayName() stands for its class.
    Named,
    /// From 12.54: the hash of that name does.
    Hashed,
};

/// Major and minor. When only the major version was given, the minor is higher than any real one.
using LaravelVersion = std::pair<int, int>;

/// What an application's configuration says about its queue, and the tables do not.
struct Settings {
    /// The name of the queue connection, which failures record and pause keys contain.
    std::string connection = "database";
    std::string defaultQueue = "default";
    Seconds retryAfter = 90;
    /// The zone of `failed_at`.
    std::string timeZone = "UTC";
    bool production = false;
    php::Keyring keys;
    /// Empty when not known. No lock is ever taken under a guess: PHP would not see it.
    std::optional<std::string> cachePrefix;
    std::optional<LockKeyFormat> lockKeyFormat;
    std::optional<LaravelVersion> laravelVersion;
    /// The name of the default cache store, which also holds the locks.
    std::string cacheStore = "database";
    bool cacheIsInDatabase = true;
    /// The cache is in Redis or in files, and those are open.
    bool outerCacheIsOpen = false;
    /// The connections that are shown beside this one, each with its `retry_after`. Their queues are called
    /// "connection:queue".
    std::map<std::string, Seconds, std::less<>> otherConnections;
    /// Why the application may have waiting jobs that cannot be seen from here; empty when all can be.
    std::string unseenJobs;
    /// Null unless the source is a project whose PHP may be run.
    std::shared_ptr<Application> application;
    /// Set for reading a dump as of that time; nothing may then be written.
    std::optional<UnixTime> fixedNow;
    Clock clock = systemTime;

    UnixTime now() const { return fixedNow ? *fixedNow : clock(); }
    /// Empty for a queue of this connection.
    std::string_view otherConnectionOf(std::string_view queue) const {
        const std::string_view start = queue.substr(0, queue.find(':'));
        return start != queue && otherConnections.contains(start) ? start : std::string_view();
    }
    Seconds retryAfterOf(std::string_view queue) const {
        const auto other = otherConnections.find(otherConnectionOf(queue));
        return other == otherConnections.end() ? retryAfter : other->second;
    }
    /// Whether the locks and the cache that are open are the ones that the application uses.
    bool reachesCache() const { return cacheIsInDatabase || outerCacheIsOpen; }
};

} // namespace qs
