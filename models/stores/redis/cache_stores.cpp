#include "stores/redis/redis_stores.h"

#include "base/text.h"

#include <algorithm>

namespace qs::redis {
namespace {

/// The strings under some keys, with the ends of their lives. Those that are gone are left out.
std::map<std::string, CacheStore::Item> readItems(Client& client, const std::set<std::string>& keys, UnixTime now) {
    std::vector<Command> questions;
    for (const std::string& key : keys) {
        questions.insert(questions.end(), {{"GET", key}, {"TTL", key}});
    }
    const std::vector<Reply> replies = client.readAll(questions);
    std::map<std::string, CacheStore::Item> items;
    for (std::size_t index = 0; index < replies.size(); index += 2) {
        if (const Seconds left = replies[index + 1].number; !replies[index].isNil() && left != -2) {
            items[questions[index][1]] = {replies[index].text,
                                          now + (left < 0 ? longestSpan : std::clamp<Seconds>(left, 1, longestSpan))};
        }
    }
    return items;
}

/// Laravel's "forever" is ten years in a table, and no expiry here. So is a lifetime that was read as none.
std::string lifetimeUntil(UnixTime expiration, UnixTime now) {
    return expiration - now > longestSpan / 2 ? "" : cat(std::max<Seconds>(1, expiration - now));
}

/// SCAN has no alternatives, so this allows at each position what any kind of job lock has there.
std::string jobLockPattern() {
    std::vector<std::string_view> marks;
    for (const LockKind kind : {LockKind::Unique, LockKind::Overlap}) {
        std::ranges::copy(lockKeyMarks(kind), std::back_inserter(marks));
    }
    std::string pattern;
    for (std::size_t at = 0; at < std::ranges::min(marks, {}, &std::string_view::size).size(); ++at) {
        pattern += '[';
        for (const std::string_view mark : marks) {
            // A bare hyphen would make a range.
            pattern += cat('\\', mark[at]);
        }
        pattern += ']';
    }
    return pattern + '*';
}

class RedisLockStore final : public LockStore {
public:
    RedisLockStore(Client& client, std::string prefix, const Settings& settings)
        : m_client(client), m_prefix(std::move(prefix)), m_settings(settings) {}

    bool canList() const override { return true; }

    std::vector<Lock> list(std::span<const std::string> /*likelyNames*/) override {
        std::vector<Lock> locks;
        for (const auto& [key, item] : readItems(m_client, keys(Freshness::Exact), m_settings.now())) {
            locks.push_back({key.substr(m_prefix.size()), item.value, item.expiration});
        }
        return locks;
    }

    std::int64_t countHeld(UnixTime /*now*/) override { return std::ssize(keys(Freshness::Recent)); }

    bool acquire(const Lock& lock, UnixTime now) override {
        m_keys.expire();
        const std::string script = R"(
            local owner = redis.call('get', KEYS[1])
            if owner and owner ~= ARGV[1] then return {0} end
            redis.call('set', KEYS[1], ARGV[1])
            if ARGV[2] ~= '' then redis.call('expire', KEYS[1], ARGV[2]) end
            return {1})";
        return m_client
                   .change(
                       {"EVAL", script, "1", m_prefix + lock.key, lock.owner, lifetimeUntil(lock.expiration, now)})[0]
                   .number == 1;
    }

    void release(std::string_view key, std::optional<std::string_view> owner) override {
        m_keys.expire();
        // With phpredis's `serializer` option the owner is stored serialized.
        const std::string script = R"(
            local owner = redis.call('get', KEYS[1])
            local ours = owner == ARGV[1] or owner == 's:' .. #ARGV[1] .. ':"' .. ARGV[1] .. '";'
            return {ours and redis.call('del', KEYS[1]) or 0})";
        m_client.change(owner ? Command{"EVAL", script, "1", cat(m_prefix, key), std::string(*owner)}
                              : Command{"DEL", cat(m_prefix, key)});
    }

private:
    const std::set<std::string>& keys(Freshness freshness) {
        return m_keys.get(freshness, [this] {
            const auto& cachePrefix = m_settings.cachePrefix;
            std::set<std::string> found = m_client.findKeys(
                cat(literalPattern(m_prefix), cachePrefix ? literalPattern(*cachePrefix) : "*", jobLockPattern()));
            std::erase_if(found, [](const std::string& key) { return !cachePrefixOf(key); });
            return found;
        });
    }

    Client& m_client;
    std::string m_prefix;
    const Settings& m_settings;
    Paced<std::set<std::string>> m_keys;
};

class RedisCacheStore final : public CacheStore {
public:
    RedisCacheStore(Client& client, std::string prefix, const Settings& settings)
        : m_client(client), m_prefix(std::move(prefix)), m_settings(settings) {}

    std::map<std::string, Item> entries(const Search& search, UnixTime now) override {
        const std::string known = m_prefix + search.prefix.value_or("");
        std::set<std::string> keys{cat(known, search.start)};
        for (const std::string& name : search.likelyNames) {
            keys.insert(known + name);
        }
        // A whole name needs no search.
        if (!search.prefix || !search.likelyNames.empty()) {
            const std::string pattern =
                cat(literalPattern(known), search.prefix ? "" : "*", literalPattern(search.start), '*');
            const auto& found = m_searches[pattern].get(Freshness::Recent, [&] { return m_client.findKeys(pattern); });
            keys.insert(found.begin(), found.end());
        }
        std::map<std::string, Item> items;
        for (auto& [key, item] : readItems(m_client, keys, now)) {
            // Laravel stores numbers bare, so that Redis can count with them.
            item.value = parseInteger(item.value) ? cat("i:", item.value, ';') : item.value;
            if (const std::size_t start = key.find(search.start, known.size()); start != notFound) {
                items.emplace(key.substr(start), std::move(item));
            }
        }
        return items;
    }

    void put(std::string_view key, const Item& item) override {
        const std::string& value = item.value;
        Command set{"SET", cat(m_prefix, key), value.starts_with("i:") ? value.substr(2, value.size() - 3) : value};
        if (const std::string lifetime = lifetimeUntil(item.expiration, m_settings.now()); !lifetime.empty()) {
            set.insert(set.end(), {"EX", lifetime});
        }
        m_client.change(set);
        m_searches.clear();
    }

    void forget(std::string_view key) override { m_client.change({"DEL", cat(m_prefix, key)}); }

private:
    Client& m_client;
    std::string m_prefix;
    const Settings& m_settings;
    std::map<std::string, Paced<std::set<std::string>>> m_searches;
};

} // namespace

std::unique_ptr<LockStore> makeLockStore(Client& client, std::string prefix, const Settings& settings) {
    return std::make_unique<RedisLockStore>(client, std::move(prefix), settings);
}

std::unique_ptr<CacheStore> makeCacheStore(Client& client, std::string prefix, const Settings& settings) {
    return std::make_unique<RedisCacheStore>(client, std::move(prefix), settings);
}

} // namespace qs::redis
