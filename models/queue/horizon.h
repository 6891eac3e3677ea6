#pragma once

#include "queue/job.h"

#include <functional>
#include <map>

namespace qs {

/// The records that Laravel Horizon keeps beside the queues. Every call may throw Error.
class Horizon {
public:
    virtual ~Horizon() = default;

    struct Supervisor {
        std::string name;
        /// "running" or "paused"
        std::string status;
        std::int64_t processId = 0;
        std::string balance;
        /// By "connection:queue".
        std::map<std::string, std::int64_t> processes;
    };

    enum class List { Completed, Failed };

    struct Record {
        /// With `failure` in the list of failed jobs.
        Job job;
        std::string uuid;
        std::string connection;
        UnixTime endedAt = 0;
        std::optional<Steady::duration> took;
    };

    /// Those that have shown a sign of life in the last half minute.
    virtual std::vector<Supervisor> supervisors() = 0;
    /// Newest first, until `visit` returns false.
    virtual void forEach(List list, const std::function<bool(Record&)>& visit) = 0;
};

} // namespace qs
