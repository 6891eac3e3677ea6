#pragma once

#include "queue/broker.h"
#include "queue/worker_signals.h"
#include "worker/runner_pool.h"

namespace qs {

/// Stands for every queue that is not named.
constexpr std::string_view everyQueue = "*";

/// Finds the jobs to claim next, in Laravel's order: queues by priority, then the lowest id.
/// It remembers how far it has looked, so rows that it cannot take are not read again for every job.
class JobFinder {
public:
    JobFinder(Runner& runner, const Journal& journal, const std::vector<std::string>& queues);

    struct Found {
        /// Their rows are locked, and not yet reserved.
        Attempts jobs;
        /// The lane of a job that there was no room for; nothing of a lower priority should start before it.
        std::optional<std::size_t> blockedLane;
    };

    /// Reads for a few milliseconds at most. The jobs found are not offered again, until a rewind.
    Found find(Workspace& workspace, const WorkerSignals& workerSignals, const Room& room, std::size_t limit);
    /// Whether find() would give a job to an idle runner. It passes none by.
    bool seesWork(Workspace& workspace, const WorkerSignals& workerSignals);

    /// The last look reached the end of every queue.
    bool isExhausted() const { return m_exhausted; }
    /// Rows may have been added.
    void lookAgain() { m_exhausted = false; }
    /// Rows already passed may have become claimable.
    void rewind();
    /// As rewind(), but no more often than the number of rows to pass over allows.
    void rewindIfCheap();

    void learn(const Attempt& finished);
    const std::map<std::string, std::int64_t>& leftAlone() const { return m_leftAlone; }
    /// Why a job that had to be received could not be run. Going on would spend more attempts in vain.
    const std::string& costlyRefusal() const { return m_costlyRefusal; }

private:
    struct Refusal {
        std::map<std::string, std::int64_t>::iterator reason;
        std::uint64_t seenInPass;
    };

    struct Lane {
        std::optional<std::string> queue;
        /// A table has one for the whole lane, and a broker one for each queue.
        std::map<std::optional<std::string>, JobId> cursors;
        std::uint64_t sweptInPass = 0;
        std::unordered_map<JobId, Refusal> refusals;
    };

    /// Returns false to stop at this job.
    using Taker = std::function<bool(std::size_t lane, std::unique_ptr<Task>& task)>;

    void walk(Workspace& workspace, const WorkerSignals& workerSignals, const Taker& take);
    std::vector<std::optional<std::string>> queuesOf(std::size_t laneIndex, Broker* broker,
                                                     const WorkerSignals& workerSignals);
    void declineRefused(Broker* broker);
    /// noLane for a queue that is not worked.
    std::size_t laneOf(std::string_view queue) const;
    bool examine(Workspace& workspace, std::size_t laneIndex, const Candidate& candidate, UnixTime now,
                 const Taker& take);
    Runner::Offer offerFor(Workspace& workspace, Job row, UnixTime now);
    void forgetVanishedRefusals(Lane& lane);

    Runner& m_runner;
    const Journal& m_journal;
    std::vector<Lane> m_lanes;
    bool m_exhausted = false;
    std::uint64_t m_pass = 1;
    Steady::time_point m_passStartedAt = Steady::now();
    std::int64_t m_rowsPassedOver = 0;
    std::map<std::string, std::int64_t> m_leftAlone;
    std::unordered_map<std::string, Steady::duration> m_runTimes;
    std::vector<std::pair<JobId, std::string>> m_justRefused;
    std::string m_costlyRefusal;
    std::size_t m_turn = 0;
};

} // namespace qs
