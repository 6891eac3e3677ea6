#pragma once

#include "queue/decoded_job.h"
#include "queue/workspace.h"

#include <unordered_map>

namespace qs {

/// A batch beside the rows that really belong to it.
struct CountedBatch {
    struct FailedMember {
        JobId id;
        std::string uuid;
        /// The links of its chain, which the batch counts too.
        std::int64_t links;
    };

    Batch batch;
    /// On a queue, with the links that they carry.
    std::int64_t queued = 0;
    std::int64_t running = 0;
    /// Those of the batch's failed uuids that are on a queue again.
    std::set<std::string> retriedUuids;
    std::vector<FailedMember> failures;
    /// Why some of its jobs may not have been found.
    std::string unknown;
    /// Its queued jobs are of several classes, and so one may only carry the batch's id as an argument.
    bool mixed = false;
    /// Two looks have disagreed, so nothing follows from these figures.
    bool changing = false;

    /// Pending jobs that are neither queued nor failed.
    std::int64_t missing() const;
    /// Links behind failed jobs.
    std::int64_t stranded() const;
    /// Empty while its counters can be right.
    std::string counterFault() const;
    /// What the rows say, where the counters alone would mislead.
    std::optional<BatchState> verdict() const;
    /// With counters that agree with the rows.
    Batch repaired(UnixTime now) const;
    std::string explanation() const;
};

/// Counts the members of batches among the waiting jobs that it is shown.
class BatchCensus {
public:
    explicit BatchCensus(std::vector<Batch> batches);

    bool needsJobs() const { return !m_batches.empty(); }
    void see(const DecodedJob& job);
    /// Reads the failures too, unless the queue accounts for all that is pending.
    std::vector<CountedBatch> finish(Workspace& workspace, bool alwaysReadFailures = false);

private:
    CountedBatch* batchOf(const DecodedJob& job);
    std::string whyUnknown(Workspace& workspace, const CountedBatch& counted) const;

    std::vector<CountedBatch> m_batches;
    std::unordered_map<std::string, std::size_t> m_byId;
    std::vector<std::string> m_firstClass;
    /// For each queue, when the newest job was added whose batch cannot be read.
    std::map<std::string, UnixTime> m_unreadable;
};

/// One survey of the queue and of the failures.
std::vector<CountedBatch> countMembers(Workspace& workspace, std::vector<Batch> batches);

/// The links of the job's chain that its batch has counted.
std::int64_t linksInBatch(const Payload& payload);

} // namespace qs
