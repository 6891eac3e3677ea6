#pragma once

#include "queue/decoded_job.h"
#include "queue/worker_signals.h"

namespace qs {

/// How an attempt ended. It is journalled, so it holds all that settling needs, and new kinds go last.
struct Outcome {
    enum class Kind : std::uint8_t {
        Completed,
        Threw,
        /// The job asked to run again after `delay`.
        Released,
        /// The job fails, whatever tries it has left.
        Failed,
        TimedOut,
        /// It was killed by a forced stop.
        Interrupted,
        /// A model is gone, and the job fails without any of its failure hooks.
        FailedUnrestored,
        /// A model is gone, and the job asks to be dropped then.
        Discarded,
        /// The job released itself and then failed, which in Laravel does both.
        FailedAndReleased,
        /// A string job returned without deleting itself.
        Kept,
        /// It was not started after all, and its attempt is refunded.
        Declined,
    };

    Kind kind = Kind::Completed;
    Seconds delay = 0;
    /// In the form of the `exception` column.
    std::string exception;
    /// For the log: what the job printed, or why it did not run.
    std::string note;
};

/// What becomes of the row.
struct Settlement {
    enum class Kind : std::uint8_t {
        Done,
        Released,
        Failed,
        FailedAndReleased,
        /// It stays reserved until `retry_after`, as in Laravel after a timeout.
        Abandoned,
    };

    Kind kind = Kind::Done;
    Seconds delay = 0;
    std::string exception;
};

/// One attempt at one job. Only run() is called on a runner's thread; the rest is the engine's, in a transaction.
class Task {
public:
    virtual ~Task() = default;

    /// With this attempt counted.
    virtual const DecodedJob& job() const = 0;
    /// It takes locks or reads rows as it starts, so it cannot be claimed ahead of time.
    virtual bool needsFreeRunner() const { return false; }
    /// Called as the row is reserved.
    virtual void prepare(Workspace& /*workspace*/) {}
    /// Must return soon after `abort` is requested.
    virtual Outcome run(const std::stop_token& abort) = 0;
    /// The queues on which settling may put other jobs.
    virtual std::span<const std::string> followerQueues() const { return {}; }
    /// Applies the outcome to everything but the job's own row.
    virtual Settlement settle(Workspace& workspace, const Outcome& outcome) = 0;
    /// Lets go of what prepare() took, when there will be no settling.
    virtual void abandon(Workspace& /*workspace*/) {}
};

struct Readiness {
    bool ready = true;
    /// Set when the runner asks the application itself, which reaches any cache and knows of maintenance mode.
    std::optional<WorkerSignals> workerSignals;
    std::string trouble;
};

/// Knows how to run some jobs.
class Runner {
public:
    virtual ~Runner() = default;

    /// A task, or else the reason to leave the job alone.
    struct Offer {
        std::unique_ptr<Task> task;
        std::string refusal;
    };

    /// Only reads. `job` is the row as it would be once reserved.
    virtual Offer consider(Workspace& workspace, DecodedJob job) = 0;

    /// How many of its tasks may run at once.
    virtual void setWidth(std::size_t /*width*/) {}
    /// Throws Error when it will never be ready.
    virtual Readiness readiness() { return {}; }
    virtual std::vector<std::string> takeNotices() { return {}; }
    /// Its tasks change nothing but their own jobs, and the list of failures.
    virtual bool writesOnlyFailures() const { return false; }
    /// False when it records failures itself, wherever the application keeps them.
    virtual bool needsFailureStore() const { return true; }
};

} // namespace qs
