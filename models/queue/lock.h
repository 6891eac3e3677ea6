#pragma once

#include "base/clock.h"
#include "payload/payload.h"
#include "queue/settings.h"

#include <string>
#include <vector>

namespace qs {

/// A row of `cache_locks`.
struct Lock {
    std::string key;
    std::string owner;
    UnixTime expiration = 0;

    bool isExpired(UnixTime now) const { return expiration <= now; }
};

enum class LockKind { Unique, Overlap, Other };

std::string_view nameOf(LockKind kind);

/// What a key says about its lock.
struct LockSubject {
    LockKind kind = LockKind::Other;
    /// The job's class, or its hashed display name. Empty for a shared key and for other locks.
    std::string className;
    std::string id;
    /// It is certain that no job will release it. The key alone cannot tell.
    bool orphan = false;
};

/// Up to Laravel 10 nothing stands between class and id, so `knownClasses` help to find the seam.
LockSubject parseLockKey(std::string_view key, const Settings& settings,
                         const std::vector<std::string>& knownClasses = {});

/// Whether the key is of that older kind, and cannot be split without knowing the class.
bool needsKnownClasses(std::string_view key, const Settings& settings);

/// The cache prefix in front of a key that Laravel's queue wrote.
std::optional<std::string> cachePrefixOf(std::string_view key);

/// How a job is known to Laravel's locks.
struct LockedJob {
    std::string_view className;
    std::string_view displayName;
};

constexpr std::string_view overlapKeyPrefix = "laravel-queue-overlap:";

/// These give whole keys. They throw Error when the settings leave the key uncertain.
std::string cacheKey(const Settings& settings, std::string_view name);
std::string uniqueLockKey(const Settings& settings, const LockedJob& job, std::string_view id);
std::string overlapLockKey(const Settings& settings, const LockedJob& job, std::string_view id,
                           std::string_view prefix);

/// The names that a job's locks may have, without a prefix. Only PHP knows a lock's id, so each argument is tried.
std::vector<std::string> likelyLockNames(const Payload& payload);

/// Whether a unique lock's key, without its cache prefix, is one of this job's.
bool isUniqueKeyOf(std::string_view name, const LockedJob& job);

/// In the database store a lock "without expiry" lasts a day.
inline UnixTime lockExpiration(Seconds lifetime, UnixTime now) {
    return now + (lifetime > 0 ? lifetime : 86'400);
}

} // namespace qs
