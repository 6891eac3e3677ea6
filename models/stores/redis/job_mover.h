#pragma once

#include "stores/redis/job_reader.h"

namespace qs::redis {

struct Move {
    Job row;
    /// Empty to delete the job.
    std::optional<std::string> queue;
    UnixTime availableAt = 0;
};

/// Deletes or moves each job in one atomic step, if it is still as it was read.
///
/// LREM walks a list, and in the middle of a long one would block the server. There the list's last job takes the
/// place of the one that goes: that job runs sooner, and none runs later than it would have.
Misses moveJobs(QueueKeys& keys, JobReader& reader, Sightings& sightings, std::vector<Move> moves);

} // namespace qs::redis
