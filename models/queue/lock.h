#pragma once

#include "base/clock.h"
#include "payload/payload.h"
#include "queue/settings.h"

#include <span>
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

/// Up to Laravel 10 nothing stands between class and id, so the seam is a guess until a job is linked to the lock.
LockSubject parseLockKey(std::string_view key, const Settings& settings);

/// What the keys of such locks start with, after the cache prefix.
std::span<const std::string_view> lockKeyMarks(LockKind kind);
/// What stands for a job's displayName() in a key, from Laravel 12.54.
std::string hashedLockName(std::string_view name);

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

/// The unique lock that a payload states itself, as those of Laravel from 11.39 and of Maravel do.
struct StatedLock {
    /// Without the cache prefix. Empty when it states none.
    std::string name;
    std::string store;
    /// From Laravel 13.24.
    std::string owner;
};

StatedLock statedUniqueLock(const Payload& payload);

/// Only PHP knows a lock's id, so each argument is tried: its path, and its value.
std::vector<std::pair<std::string, std::string>> possibleLockIds(const Payload& payload);
/// The path of the empty id, which a job has that defines none.
constexpr std::string_view noLockId = "-";

/// The names that a job's locks may have, without a prefix.
std::vector<std::string> likelyLockNames(const Payload& payload);

/// Whether a unique lock's key, without its cache prefix, is one of this job's.
bool isUniqueKeyOf(std::string_view name, const LockedJob& job);

/// In the database store a lock "without expiry" lasts a day.
inline UnixTime lockExpiration(Seconds lifetime, UnixTime now) {
    return now + (lifetime > 0 ? lifetime : 86'400);
}

} // namespace qs
