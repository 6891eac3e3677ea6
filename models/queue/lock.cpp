#include "queue/lock.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/arguments.h"
#include "payload/command.h"

#include <QByteArray>

#include <xxhash.h>

#include <array>
#include <span>

namespace qs {
namespace {

constexpr std::string_view uniqueKeyPrefix = "laravel_unique_job:";

LockKeyFormat keyFormatOf(const Settings& settings) {
    if (!settings.lockKeyFormat) {
        throw Error("Lock keys differ between Laravel versions, and this application's is not known.",
                    "Give it with --laravel, or in Source settings.");
    }
    return *settings.lockKeyFormat;
}

std::string nameInKey(const Settings& settings, const LockedJob& job) {
    if (job.displayName == job.className || keyFormatOf(settings) < LockKeyFormat::Named) {
        return std::string(job.className);
    }
    return keyFormatOf(settings) == LockKeyFormat::Hashed ? hashedLockName(job.displayName)
                                                          : std::string(job.displayName);
}

std::optional<std::string_view> after(std::string_view key, std::string_view mark) {
    const std::size_t at = key.find(mark);
    return at == std::string_view::npos ? std::nullopt : std::optional(key.substr(at + mark.size()));
}

LockSubject splitJoined(std::string_view rest) {
    // Ids are mostly numbers, and class names rarely hold a digit.
    const std::size_t length = std::min(
        contains(rest, ":") ? rest.find(':') : rest.find_first_of("0123456789", rest.rfind('\\') + 1), rest.size());
    const std::string_view id = rest.substr(length);
    return {LockKind::Unique, std::string(rest.substr(0, length)), std::string(id.substr(id.starts_with(':') ? 1 : 0))};
}

void collectLockIds(const php::Value& value, const std::string& path, int depth,
                    std::vector<std::pair<std::string, std::string>>& ids) {
    constexpr std::size_t longestId = 200;
    constexpr std::size_t mostEntries = 40;
    if (auto text = value.toText(); text > "" && text->size() <= longestId) {
        ids.emplace_back(path, std::move(*text));
    }
    if (value.type == php::Type::Enum) {
        ids.emplace_back(path, value.text.substr(value.text.find(':') + 1));
    }
    for (const php::Entry& entry :
         std::span(value.entries)
             .first(depth == 0 || (value.isArray() && value.entries.size() > mostEntries) ? 0 : value.entries.size())) {
        const std::string_view name = entry.name();
        const bool plumbing =
            path.empty() ? isQueuePlumbing(name) && name != "middleware" && name != "uniqueId" && name != "batchId"
            : value.isInstanceOf(modelIdentifierClass) ? name != "id"
                                                       : value.text.ends_with("WithoutOverlapping") && name != "key";
        if (!plumbing) {
            collectLockIds(entry.value, cat(path, '.', name), depth - 1, ids);
        }
    }
}

} // namespace

std::string hashedLockName(std::string_view name) {
    XXH128_canonical_t digest;
    XXH128_canonicalFromHash(&digest, XXH3_128bits(name.data(), name.size()));
    return QByteArray(reinterpret_cast<const char*>(digest.digest), sizeof digest.digest).toHex().toStdString();
}

std::span<const std::string_view> lockKeyMarks(LockKind kind) {
    static constexpr auto marks =
        std::to_array<std::string_view>({overlapKeyPrefix, uniqueKeyPrefix, "framework_unique_job:"});
    return kind == LockKind::Overlap ? std::span(marks).first(1) : std::span(marks).subspan(1);
}

std::string_view nameOf(LockKind kind) {
    constexpr auto names = std::to_array<std::string_view>({"unique", "overlap", "other"});
    return names.at(static_cast<std::size_t>(kind));
}

LockSubject parseLockKey(std::string_view key, const Settings& settings) {
    for (const std::string_view mark : lockKeyMarks(LockKind::Unique)) {
        if (const auto rest = after(key, mark)) {
            return splitJoined(*rest);
        }
    }
    if (const auto rest = after(key, overlapKeyPrefix)) {
        const std::size_t colon = rest->find(':');
        const std::string_view first = rest->substr(0, colon);
        if (colon != std::string_view::npos && (contains(first, "\\") || first.size() == 32)) {
            return {LockKind::Overlap, std::string(first), std::string(rest->substr(colon + 1))};
        }
        return {LockKind::Overlap, "", std::string(*rest)};
    }
    const std::string prefix = settings.cachePrefix.value_or("");
    return {LockKind::Other, "", std::string(key.substr(key.starts_with(prefix) ? prefix.size() : 0))};
}

std::optional<std::string> cachePrefixOf(std::string_view key) {
    for (const std::string_view mark : {uniqueKeyPrefix, lockKeyMarks(LockKind::Unique).back(), overlapKeyPrefix,
                                        std::string_view("illuminate:queue:")}) {
        if (const std::size_t at = key.find(mark); at != std::string_view::npos) {
            return std::string(key.substr(0, at));
        }
    }
    return std::nullopt;
}

std::string cacheKey(const Settings& settings, std::string_view name) {
    if (!settings.cachePrefix) {
        throw Error("Lock keys start with the application's cache prefix, which is not known.",
                    "Give it with --cache-prefix, or in Source settings.");
    }
    return cat(*settings.cachePrefix, name);
}

std::string uniqueLockKey(const Settings& settings, const LockedJob& job, std::string_view id) {
    const bool joined = keyFormatOf(settings) == LockKeyFormat::Joined;
    return cacheKey(settings, cat(uniqueKeyPrefix, nameInKey(settings, job), joined ? "" : ":", id));
}

std::string overlapLockKey(const Settings& settings, const LockedJob& job, std::string_view id,
                           std::string_view prefix) {
    return cacheKey(settings, cat(prefix, nameInKey(settings, job), ':', id));
}

StatedLock statedUniqueLock(const Payload& payload) {
    const std::string owner = payload.data()["uniqueLockOwner"].text;
    // A job can inherit the context of the one that dispatched it.
    if (std::string name = payload.hiddenContext("laravel_unique_job_key");
        isUniqueKeyOf(name, {payload.commandClass(), payload.displayName()})) {
        return {std::move(name), payload.hiddenContext("laravel_unique_job_cache_store"), owner};
    }
    return {payload.envelope["uniqueJobKey"].text, payload.envelope["uniqueJobCacheStore"].text, owner};
}

std::vector<std::pair<std::string, std::string>> possibleLockIds(const Payload& payload) {
    constexpr int deepest = 4;
    std::vector<std::pair<std::string, std::string>> ids{{std::string(noLockId), ""}};
    if (payload.command) {
        collectLockIds(*payload.command, "", deepest, ids);
    }
    return ids;
}

std::vector<std::string> likelyLockNames(const Payload& payload) {
    std::vector<std::string> names{statedUniqueLock(payload).name};
    const std::string_view className = payload.commandClass();
    for (const auto& [path, id] : possibleLockIds(payload)) {
        names.insert(names.end(), {cat(uniqueKeyPrefix, className, id), cat(uniqueKeyPrefix, className, ':', id),
                                   cat(overlapKeyPrefix, className, ':', id), cat(overlapKeyPrefix, id)});
    }
    return names;
}

bool isUniqueKeyOf(std::string_view name, const LockedJob& job) {
    const auto names = [&](std::string_view candidate) {
        return name.starts_with(cat(uniqueKeyPrefix, candidate, ':'));
    };
    return names(job.className) || names(job.displayName) || names(hashedLockName(job.displayName));
}

} // namespace qs
