#pragma once

#include "worker/class_stats.h"
#include "worker/engine_options.h"
#include "worker/runner.h"
#include "worker/worker_status.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace qs {

class RunnerPool;
class Shift;

/// The embedded worker. It starts on threads of its own when made, and any thread may steer or watch it.
class Engine {
public:
    Engine(Source source, std::unique_ptr<Runner> runner, EngineOptions options);
    /// Forces a stop and waits for it.
    ~Engine();

    /// Running jobs finish; no more are claimed.
    void setPaused(bool paused);
    /// The first call lets running jobs finish. A second one kills them.
    void stop();
    /// Returns whether it has stopped.
    bool waitUntilStopped(Steady::duration patience);

    WorkerStatus status();
    std::vector<ClassStats::Figures> classFigures();
    /// What has happened since the last call. When nobody asks, the oldest events are dropped.
    std::vector<WorkerEvent> takeEvents();

private:
    void run();
    void work(Workspace& workspace);
    /// Returns false when the engine should end.
    bool step(Shift& shift, RunnerPool& pool);
    void publish(std::vector<WorkerEvent> events);
    void notify(std::string message);
    void wake();

    const Source m_source;
    std::unique_ptr<Runner> m_runner;
    const EngineOptions m_options;

    std::mutex m_mutex;
    WorkerStatus m_status;
    std::deque<WorkerEvent> m_events;
    ClassStats m_classStats;
    RunnerPool* m_pool = nullptr;
    std::condition_variable m_stopped;
    std::stop_source m_forced;

    /// Apart from m_mutex, because runners ring it while they hold the pool's lock.
    std::mutex m_bellMutex;
    std::condition_variable m_bell;
    bool m_rung = false;

    /// Since when the database has not been working.
    std::optional<Steady::time_point> m_failingSince;
    std::jthread m_thread;
};

} // namespace qs
