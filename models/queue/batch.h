#pragma once

#include "base/clock.h"
#include "php/value.h"

namespace qs {

enum class BatchState {
    Running,
    Finished,
    Cancelled,
    /// Every job has run, and those that failed keep it from finishing.
    Failed,
    Empty,
    /// Links that it has counted wait in the payload of a failed job.
    Stranded,
    /// Pending jobs are neither queued nor failed.
    MissingJobs,
};

std::string_view nameOf(BatchState state);

/// A row of `job_batches`.
struct Batch {
    std::string id;
    std::string name;
    std::int64_t total = 0;
    /// Includes the jobs that have failed.
    std::int64_t pending = 0;
    /// Counts failures, so it stays up after a successful retry.
    std::int64_t failed = 0;
    /// The jobs that are failed now.
    std::vector<std::string> failedUuids;
    std::string options;
    UnixTime createdAt = 0;
    std::optional<UnixTime> cancelledAt;
    std::optional<UnixTime> finishedAt;

    /// What its jobs' rows show, where somebody has counted them.
    std::optional<BatchState> verdict;

    BatchState state() const;
    /// Its name in quotes, or else its id.
    std::string title() const;
    /// Laravel's rounded percentage.
    std::int64_t progress() const;
    /// For people: never 100 before it has finished.
    std::int64_t shownProgress() const {
        return std::clamp<std::int64_t>(progress(), 0, pending > 0 || !finishedAt ? 99 : 100);
    }
    /// The three parts of the progress bar, which add up to `total`.
    std::int64_t doneJobs() const;
    std::int64_t failedJobs() const;
    std::int64_t waitingJobs() const { return total - doneJobs() - failedJobs(); }

    /// An array of callbacks and settings. Throws Error.
    php::Value readOptions() const;

    /// Makes `finishedAt` agree with counters that were changed from outside.
    void settleFinish(UnixTime now);

    /// These change the counters as Laravel does, and name the callback lists that are due, in order.
    std::vector<std::string_view> recordSuccess(std::string_view uuid, UnixTime now);
    std::vector<std::string_view> recordFailure(std::string_view uuid, bool allowFailures, UnixTime now);
};

} // namespace qs
