#include "queue/lock.h"

#include "base/error.h"
#include "base/text.h"

#include <QByteArray>

#include <xxhash.h>

#include <array>
#include <span>

namespace qs {
namespace {

constexpr std::string_view uniqueKeyPrefix = "laravel_unique_job:";

std::string hashedName(std::string_view name) {
    XXH128_canonical_t digest;
    XXH128_canonicalFromHash(&digest, XXH3_128bits(name.data(), name.size()));
    return QByteArray(reinterpret_cast<const char*>(digest.digest), sizeof digest.digest).toHex().toStdString();
}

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
    return keyFormatOf(settings) == LockKeyFormat::Hashed ? hashedName(job.displayName) : std::string(job.displayName);
}

std::optional<std::string_view> after(std::string_view key, std::string_view mark) {
    const std::size_t at = key.find(mark);
    return at == std::string_view::npos ? std::nullopt : std::optional(key.substr(at + mark.size()));
}

LockSubject splitJoined(std::string_view rest, const std::vector<std::string>& knownClasses) {
    std::size_t length = 0;
    for (const std::string& className : knownClasses) {
        if (rest.starts_with(className)) {
            length = std::max(length, className.size());
        }
    }
    if (length == 0 && contains(rest, ":")) {
        length = rest.find(':');
    } else if (length == 0) {
        // Ids are mostly numbers, and class names rarely hold a digit.
        length = std::min(rest.find_first_of("0123456789", rest.rfind('\\') + 1), rest.size());
    }
    const std::string_view id = rest.substr(length);
    return {LockKind::Unique, std::string(rest.substr(0, length)), std::string(id.substr(id.starts_with(':') ? 1 : 0))};
}

} // namespace

std::string_view nameOf(LockKind kind) {
    constexpr auto names = std::to_array<std::string_view>({"unique", "overlap", "other"});
    return names.at(static_cast<std::size_t>(kind));
}

bool needsKnownClasses(std::string_view key, const Settings& settings) {
    return contains(key, uniqueKeyPrefix) &&
           settings.lockKeyFormat.value_or(LockKeyFormat::Joined) == LockKeyFormat::Joined;
}

LockSubject parseLockKey(std::string_view key, const Settings& settings, const std::vector<std::string>& knownClasses) {
    if (const auto rest = after(key, uniqueKeyPrefix)) {
        return splitJoined(*rest, needsKnownClasses(key, settings) ? knownClasses : std::vector<std::string>());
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
    for (const std::string_view mark : {uniqueKeyPrefix, overlapKeyPrefix, std::string_view("illuminate:queue:")}) {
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

std::vector<std::string> likelyLockNames(const Payload& payload) {
    constexpr std::size_t longestId = 100;
    std::vector<std::string> ids{""};
    for (const php::Entry& property :
         payload.command ? std::span(payload.data().entries) : std::span<const php::Entry>()) {
        for (const php::Value* value : {&property.value, &property.value["id"], &property.value["0"]["key"]}) {
            if (const auto text = value->toText();
                text > "" && text->size() <= longestId && !contains(property.key, "Owner")) {
                ids.push_back(*text);
            }
        }
    }
    std::vector<std::string> names{payload.hiddenContext("laravel_unique_job_key")};
    const std::string_view className = payload.commandClass();
    for (const std::string& id : ids) {
        names.insert(names.end(), {cat(uniqueKeyPrefix, className, id), cat(uniqueKeyPrefix, className, ':', id),
                                   cat(overlapKeyPrefix, className, ':', id), cat(overlapKeyPrefix, id)});
    }
    return names;
}

bool isUniqueKeyOf(std::string_view name, const LockedJob& job) {
    const auto names = [&](std::string_view candidate) {
        return name.starts_with(cat(uniqueKeyPrefix, candidate, ':'));
    };
    return names(job.className) || names(job.displayName) || names(hashedName(job.displayName));
}

} // namespace qs
