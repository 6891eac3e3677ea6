#pragma once

#include "base/clock.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace qs {

using JobId = std::int64_t;

/// What a row of `failed_jobs` has beyond a job.
struct Failure {
    /// The column, which old schemas lack.
    std::string uuid;
    std::string connection;
    std::string exception;
    std::optional<UnixTime> failedAt;
};

/// Names and values, for people to read.
using Labels = std::vector<std::pair<std::string, std::string>>;

/// A row of `jobs`, or, with `failure`, of `failed_jobs`.
struct Job {
    JobId id = 0;
    std::string queue;
    std::string payload;
    std::int64_t attempts = 0;
    std::optional<UnixTime> reservedAt;
    /// Both are 0 where the back end does not know.
    UnixTime availableAt = 0;
    UnixTime createdAt = 0;
    std::optional<Failure> failure;
    /// Whatever else its store needs to change the row or to put it back. Only that store reads it.
    std::string storeData;
    /// When the reservation ends, where that is not the open connection's `retry_after` later.
    std::optional<UnixTime> reservedUntil;
    /// What only its back end says about it: a message's group, a priority.
    Labels labels;
};

/// The label that holds the id by which Laravel knows a job, where that is not `Job::id`.
constexpr std::string_view nativeIdLabel = "Message id";
constexpr std::string_view groupLabel = "Message group";
constexpr std::string_view deduplicationLabel = "Deduplication id";

/// Empty when the job has no such label.
std::string labelOf(const Job& job, std::string_view name);
/// "Priority: 5; Retention: 4 d"
std::string labelsText(const Labels& labels);

/// Which of the two lists: the jobs on a queue, or those that failed.
enum class JobKind { Waiting, Failed };

enum class JobState { Ready, Delayed, Reserved, Expired, Failed };

/// When, and by which `retry_after`, states are judged.
struct Moment {
    UnixTime now = 0;
    Seconds retryAfter = 0;

    JobState stateOf(std::optional<UnixTime> reservedAt, UnixTime availableAt) const;
    JobState stateOf(const Job& job) const;
    bool isClaimable(std::optional<UnixTime> reservedAt, UnixTime availableAt) const {
        return claimableAt(reservedAt, availableAt) <= now;
    }
    /// When a worker may take the job, or since when it might have.
    UnixTime claimableAt(std::optional<UnixTime> reservedAt, UnixTime availableAt) const {
        return reservedAt ? *reservedAt + retryAfter : availableAt;
    }
};

/// The time that a job's state dates from, or lasts until when it is delayed.
std::optional<UnixTime> stateTime(const Job& job);

std::string_view nameOf(JobState state);
/// "job" or "failed job".
std::string_view nounOf(JobKind kind);

/// A reservation of ours. The table has no owner column, so the attempts and the time must still match.
struct Claim {
    JobId id = 0;
    std::int64_t attempts = 0;
    UnixTime reservedAt = 0;
    /// The last renewal that was tried. When the connection breaks, it is not known whether that was written.
    UnixTime renewedAt = reservedAt;

    bool matches(std::int64_t rowAttempts, std::optional<UnixTime> rowReservedAt) const {
        return rowAttempts == attempts && rowReservedAt >= reservedAt && rowReservedAt <= renewedAt;
    }
};

struct NewJob {
    std::string_view queue;
    std::string_view payload;
    std::int64_t attempts = 0;
    UnixTime availableAt = 0;
    UnixTime createdAt = 0;
    /// The failure that this job retries, if it does.
    const Job* retried = nullptr;
    /// For an SQS FIFO queue. Empty leaves it to the job's class, or else to chance.
    std::string_view deduplicationId;
};

} // namespace qs
