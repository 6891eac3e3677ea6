#pragma once

#include "queue/job.h"

#include <map>
#include <vector>

/// What the engine reports, as values that cross threads.
namespace qs {

struct WorkerEvent {
    enum class Kind {
        Done,
        Released,
        Failed,
        TimedOut,
        Lost,
        /// About the worker, not a job.
        Notice,
    };

    Kind kind = Kind::Notice;
    UnixTime time = 0;
    JobId jobId = 0;
    std::string uuid;
    std::string name;
    std::string queue;
    std::int64_t attempt = 0;
    Steady::duration took{};
    /// From when it was due to when it was claimed.
    Seconds waited = 0;
    /// Until the job comes back.
    Seconds delay = 0;
    std::string message;
    std::string output;

    /// The message, when it comes back and what it printed, for one line of a log.
    std::string details() const;
};

std::string_view nameOf(WorkerEvent::Kind kind);

enum class WorkerState { Stopped, Running, Paused, Stopping };

std::string_view nameOf(WorkerState state);

struct RunningJob {
    JobId id = 0;
    std::string name;
    std::string queue;
    Steady::time_point since;
};

struct WorkerStatus {
    WorkerState state = WorkerState::Stopped;
    /// One for each runner; empty while it is idle.
    std::vector<std::optional<RunningJob>> runners;
    std::int64_t done = 0;
    std::int64_t released = 0;
    std::int64_t failed = 0;
    /// How many jobs are being left untouched, by reason.
    std::map<std::string, std::int64_t> leftAlone;
    /// Why it cannot work just now, or why it gave up.
    std::string error;

    /// "12 done, 1 released, 2 failed"
    std::string tally() const;
};

} // namespace qs
