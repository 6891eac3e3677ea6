#pragma once

#include "worker/attempt.h"
#include "worker/journal.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace qs {

/// The engine looks this far ahead: it claims only what the runners should start within that time.
constexpr std::chrono::milliseconds lookAhead(30);

/// How much more the runners can take.
struct Room {
    /// Runners with nothing to do.
    std::size_t idle = 0;
    /// Those, and the ones whose job should end in a moment.
    std::size_t quick = 0;

    struct Backlog {
        std::size_t jobs = 0;
        Steady::duration time{};
    };
    /// What is claimed and not started, by lane.
    std::map<std::size_t, Backlog> waiting;
};

/// The runner threads, and the claimed jobs that wait for one. Only the engine's thread calls it, except where noted.
class RunnerPool {
public:
    /// `wakeEngine` is called from the runners' threads.
    RunnerPool(std::size_t size, Steady::duration rest, Journal& journal, std::function<void()> wakeEngine);
    /// Aborts the running jobs and waits for them.
    ~RunnerPool();

    /// How many of the runners take jobs.
    void setWidth(std::size_t width);
    /// Queues jobs behind those of the same or a higher priority.
    void add(Attempts attempts);
    /// Unstarted jobs from `firstLane` on, and any that have waited for a second.
    void takeBack(std::size_t firstLane, Attempts& into);
    void takeFinished(Attempts& into);
    /// Lets the runners go on that waited for the outcomes last taken to be written.
    void outcomesWritten();

    /// The pointers last until takeFinished() or takeBack().
    std::vector<Attempt*> unfinishedReservedBy(UnixTime time);
    Room room();
    bool isEmpty();
    bool hasRunningJob();

    /// From any thread.
    void abortRunningJobs() { m_abort.request_stop(); }
    std::vector<std::optional<RunningJob>> activity();

private:
    struct Slot {
        std::unique_ptr<Attempt> current;
        bool resting = false;
    };

    void work(const std::stop_token& stop, Slot& slot);
    bool hasJobToStart() const;

    Steady::duration m_rest;
    Journal& m_journal;
    std::function<void()> m_wakeEngine;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<std::unique_ptr<Attempt>> m_waiting;
    Attempts m_finished;
    /// The most urgent lane that an unwritten outcome may add a job to, among those reported and those taken.
    /// Nothing less urgent starts until that is written, which keeps Laravel's order.
    std::size_t m_urgentReported = noLane;
    std::size_t m_urgentTaken = noLane;
    std::vector<Slot> m_slots;
    std::size_t m_width = 0;
    std::stop_source m_abort;
    std::vector<std::jthread> m_threads;
};

} // namespace qs
