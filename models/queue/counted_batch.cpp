#include "queue/batch_census.h"

#include "base/text.h"
#include "base/words.h"

#include <algorithm>

namespace qs {
namespace {

/// Laravel records no failure when it cannot unserialize the job, as when its model is gone.
std::int64_t unrecordedFailures(const CountedBatch& counted) {
    return std::ranges::count_if(counted.failures, [&](const CountedBatch::FailedMember& member) {
        return !std::ranges::binary_search(counted.batch.failedUuids, member.uuid);
    });
}

} // namespace

std::int64_t CountedBatch::stranded() const {
    std::int64_t links = 0;
    std::ranges::for_each(failures, [&](const FailedMember& member) { links += member.links; });
    return links;
}

std::int64_t CountedBatch::missing() const {
    const std::int64_t failed = std::ssize(batch.failedUuids) - std::ssize(retriedUuids) + unrecordedFailures(*this);
    return std::max<std::int64_t>(0, batch.pending - queued - failed - stranded());
}

std::string CountedBatch::counterFault() const {
    const std::string pending =
        cat("It counts ", words::number(batch.pending), " pending of ", words::count(batch.total, "job"));
    if (batch.pending < 0 || batch.pending > batch.total) {
        return cat(pending, batch.pending < 0 ? ": a job's success was recorded twice." : ".");
    }
    if (batch.pending == 0 && batch.total > 0 && !batch.finishedAt) {
        return pending + ", and is not marked as finished.";
    }
    if (queued - running > batch.pending + (mixed ? 1 : 0) && batch.total > 0) {
        return cat(pending, ", but ", words::count(queued, "is", "are"), " queued, so it would finish early.");
    }
    if (std::ssize(batch.failedUuids) > batch.pending) {
        return cat(pending, ", but ", words::count(std::ssize(batch.failedUuids), "is", "are"), " listed as failed.");
    }
    const std::int64_t unrecorded = batch.finishedAt ? 0 : unrecordedFailures(*this);
    return unrecorded == 0 ? ""
                           : cat(words::count(unrecorded, "of its jobs has", "of its jobs have"),
                                 " failed without being counted, as happens when a job's model is gone.");
}

std::optional<BatchState> CountedBatch::verdict() const {
    if (batch.finishedAt || batch.cancelledAt || !unknown.empty() || changing) {
        return std::nullopt;
    }
    if (missing() > 0) {
        return BatchState::MissingJobs;
    }
    if (queued > 0) {
        return BatchState::Running;
    }
    return stranded() > 0 ? BatchState::Stranded : failures.empty() ? std::nullopt : std::optional(BatchState::Failed);
}

Batch CountedBatch::repaired(UnixTime now) const {
    Batch mended = batch;
    std::set<std::string> uuids = retriedUuids;
    std::ranges::for_each(failures, [&](const FailedMember& member) { uuids.insert(member.uuid); });
    mended.failedUuids.assign(uuids.begin(), uuids.end());
    // `finally` fires when these two meet, so a failure joins or leaves both.
    mended.failed = std::max(std::ssize(uuids), batch.failed + std::ssize(uuids) - std::ssize(batch.failedUuids));
    mended.pending = queued + std::ssize(uuids) - std::ssize(retriedUuids) + stranded();
    mended.total = std::max(batch.total, mended.pending);
    mended.settleFinish(now);
    return mended;
}

std::string CountedBatch::explanation() const {
    switch (verdict().value_or(batch.state())) {
    case BatchState::MissingJobs:
        return cat(words::count(missing(), "of its pending jobs is", "of its pending jobs are"),
                   " neither queued nor failed, so it can never finish.");
    case BatchState::Stranded:
        return cat(words::count(stranded(), "job waits", "jobs wait"),
                   " in a chain behind a failed one. Only a retry of that goes on.");
    case BatchState::Failed:
        return "Every job has run. It allows failures, and finishes once those are retried and succeed.";
    case BatchState::Cancelled:
        return "It is cancelled. Jobs that are still queued run all the same, unless they check for that.";
    case BatchState::Finished:
        return "Every job has ended.";
    case BatchState::Empty:
        return "It has no jobs, and so never finishes.";
    default:
        return missing() > 0 && !unknown.empty() ? "Not all of its jobs can be found. " + unknown
                                                 : "Some of its jobs have not run yet.";
    }
}

} // namespace qs
