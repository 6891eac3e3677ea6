#pragma once

#include "queue/broker.h"
#include "stores/beanstalk/client.h"

namespace qs::beanstalk {

/// What a job was put with; this is its `storeData`. The defaults are Laravel's.
struct Terms {
    std::string state = "ready";
    std::int64_t priority = 1024;
    /// 0 for the connection's `retry_after`.
    Seconds timeToRun = 0;

    std::string encode() const;
    static Terms of(const Job& row);
};

/// How many ids one listing tries.
constexpr JobId browsedIds = 20'480;

/// Looks at tubes and jobs, and never reserves one.
class Tubes {
public:
    Tubes(Client& client, const Settings& settings) : m_client(client), m_settings(settings) {}

    std::vector<std::string> names();
    /// `withNext` reads the next job in every state, and not only the ready one.
    std::vector<BrokerQueue> describe(bool withNext);
    /// The next job of a tube that is "ready", "delayed" or "buried".
    std::optional<Job> next(const std::string& tube, std::string_view state);

    /// Without their payloads, and without those that are gone.
    std::vector<Job> inspect(std::span<const JobId> ids);
    std::vector<Job> withPayloads(std::vector<Job> rows);
    /// Jobs cannot be listed, so this tries the ids around those that are known, until it has found them all.
    std::vector<Job> browse(const std::optional<std::string>& tube);

private:
    Job toJob(const Reply& statistics) const;

    Client& m_client;
    const Settings& m_settings;
};

/// `count` ids from `first` on.
std::vector<JobId> idRange(JobId first, JobId count);

} // namespace qs::beanstalk
