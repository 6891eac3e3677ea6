#pragma once

#include "stores/redis/queue_keys.h"

#include <absl/container/btree_map.h>

#include <mutex>
#include <unordered_map>

namespace qs::redis {

/// Redis finds no job by id, so this remembers where each was last seen. All workspaces of a source share it.
class Sightings {
public:
    struct Sighting {
        const std::string* queue;
        /// Rises along the part as the index does, but stays when the jobs before it leave.
        std::int64_t turn;
        std::uint32_t scanNumber;
        Part part;
    };

    void note(JobId id, const std::string& queue, Part part, std::int64_t turn);
    /// For a job that we have just put there.
    void noteArrival(JobId id, const std::string& queue, Part part, std::int64_t index);
    std::optional<Sighting> of(JobId id);

    bool isWholeScanDue();
    std::uint32_t startScan();
    /// Forgets the jobs that were not seen since.
    void endWholeScan(std::uint32_t number, Steady::time_point start);

private:
    std::mutex m_mutex;
    std::set<std::string> m_queues;
    /// A B-tree takes much less memory than a hash table, and never doubles.
    absl::btree_map<JobId, Sighting> m_byId;
    /// The highest turn in each queue's list.
    std::map<const std::string*, std::int64_t> m_lastTurns;
    std::uint32_t m_scanNumber = 0;
    Pace m_pace{std::chrono::milliseconds(100)};
};

/// Walks and searches queues that workers are changing meanwhile, a small page at a time.
class JobReader {
public:
    JobReader(QueueKeys& keys, Sightings& sightings) : m_keys(keys), m_sightings(sightings) {}

    void scan(const Scan& scan, const SliceVisitor& visit);
    std::vector<Job> findAll(std::span<const JobId> ids);
    /// The reserved jobs of all queues.
    std::vector<Job> reserved();

private:
    class Walk;
    using Found = std::unordered_map<JobId, Job>;

    /// Closes in on a job's turn, and adds all that it reads on the way.
    void seek(JobId id, const Sightings::Sighting& sighting, Found& found);

    QueueKeys& m_keys;
    Sightings& m_sightings;
    /// By how much turns were ahead of indexes at the last find.
    std::int64_t m_drift = 0;
    std::int64_t m_seekPageSize = 4;
};

} // namespace qs::redis
