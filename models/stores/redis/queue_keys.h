#pragma once

#include "stores/redis/client.h"
#include "stores/redis/paced.h"

namespace qs::redis {

/// The list and the two sorted sets that hold a queue's jobs.
enum class Part : std::uint8_t { Reserved, Ready, Delayed };

inline constexpr std::array allParts{Part::Reserved, Part::Ready, Part::Delayed};

/// Where a row was when it was read; this is its `storeData`.
struct Spot {
    Part part = Part::Ready;
    std::int64_t index = 0;
    /// As the server wrote it.
    std::string score;

    std::string encode() const;
    /// A row from elsewhere, or of a later format, counts as ready.
    static Spot of(const Job& row);
};

/// The queues under one prefix: their names, their keys and their members.
class QueueKeys {
public:
    QueueKeys(Client& client, const std::string& prefix, const Settings& settings)
        : m_client(client), m_start(prefix + "queues:"), m_settings(settings) {}

    Client& client() const { return m_client; }
    const Settings& settings() const { return m_settings; }

    std::string keyOf(std::string_view queue, Part part) const;
    /// The three parts and the notifications, in the order that the scripts take them.
    Command allKeysOf(std::string_view queue) const;
    /// The default queue, and those that have jobs.
    const std::set<std::string>& names(Freshness freshness);

    std::int64_t sizeOf(std::string_view queue, Part part) const;
    /// Up to `count` rows, from `start` places behind the first. Backwards, from that many before the last.
    std::vector<Job> page(const std::string& queue, Part part, std::int64_t start, std::int64_t count,
                          bool backwards = false) const;
    void count(const Moment& moment, CountsByQueue& counts);

private:
    /// In a cluster, Laravel from 13.5 puts a name that has no hash tag in braces.
    bool addsTags() const;
    std::set<std::string> discover() const;
    Job toJob(const std::string& queue, const Spot& spot, std::string payload) const;

    Client& m_client;
    std::string m_start;
    const Settings& m_settings;
    Paced<std::set<std::string>> m_names;
};

/// How many rows like these the server can send without keeping its other clients waiting.
std::int64_t pageSizeAfter(std::span<const Job> rows);
double scoreOf(std::string_view text);

} // namespace qs::redis
