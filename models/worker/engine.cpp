#include "worker/engine.h"

#include "base/error.h"
#include "base/text.h"
#include "worker/recovery.h"
#include "worker/shift.h"

#include <QScopeGuard>

namespace qs {

using namespace std::chrono_literals;

Engine::Engine(Source source, std::unique_ptr<Runner> runner, EngineOptions options)
    : m_source(std::move(source)),
      m_runner(std::move(runner)),
      m_options(std::move(options)),
      m_status{.state = WorkerState::Running},
      m_thread([this] { run(); }) {}

Engine::~Engine() {
    stop();
    stop();
}

void Engine::setPaused(bool paused) {
    const std::scoped_lock lock(m_mutex);
    if (m_status.state == WorkerState::Running || m_status.state == WorkerState::Paused) {
        m_status.state = paused ? WorkerState::Paused : WorkerState::Running;
    }
    wake();
}

void Engine::stop() {
    const std::scoped_lock lock(m_mutex);
    if (m_status.state == WorkerState::Stopping) {
        m_forced.request_stop();
    } else if (m_status.state != WorkerState::Stopped) {
        m_status.state = WorkerState::Stopping;
    }
    wake();
}

bool Engine::waitUntilStopped(Steady::duration patience) {
    std::unique_lock lock(m_mutex);
    return m_stopped.wait_for(lock, patience, [&] { return m_status.state == WorkerState::Stopped; });
}

WorkerStatus Engine::status() {
    const std::scoped_lock lock(m_mutex);
    WorkerStatus status = m_status;
    if (m_pool) {
        status.runners = m_pool->activity();
    }
    return status;
}

std::vector<ClassStats::Figures> Engine::classFigures() {
    const std::scoped_lock lock(m_mutex);
    return m_classStats.figures();
}

std::vector<WorkerEvent> Engine::takeEvents() {
    const std::scoped_lock lock(m_mutex);
    std::vector<WorkerEvent> events(std::make_move_iterator(m_events.begin()), std::make_move_iterator(m_events.end()));
    m_events.clear();
    return events;
}

void Engine::run() {
    std::string failure;
    try {
        const auto workspace = m_source.open(Access::Write, m_forced.get_token());
        workspace->requireJobs();
        // Without it a job that fails would be lost.
        if (m_runner->needsFailureStore()) {
            workspace->requireFailures();
        }
        work(*workspace);
    } catch (const Error& error) {
        failure = error.withAdvice();
    } catch (const std::exception& error) {
        failure = error.what();
    }
    // Its processes end before the worker is said to have stopped.
    m_runner.reset();
    const std::scoped_lock lock(m_mutex);
    m_status.error = failure;
    m_status.state = WorkerState::Stopped;
    m_stopped.notify_all();
}

void Engine::work(Workspace& workspace) {
    const std::string queueTable = cat(m_source.location, ' ', m_source.jobsTable);
    publish(recoverCrashedWorkers(workspace, *m_runner, queueTable));
    const auto journal = Journal::create(queueTable);
    RunnerPool pool(static_cast<std::size_t>(std::max(m_options.concurrency, m_options.maxConcurrency)), m_options.rest,
                    *journal, [this] { wake(); });
    const auto showPool = [this](RunnerPool* shown) {
        const std::scoped_lock lock(m_mutex);
        m_pool = shown;
    };
    showPool(&pool);
    const auto hidePool = qScopeGuard([&] { showPool(nullptr); });
    const std::stop_callback abortJobs(m_forced.get_token(), [&] { pool.abortRunningJobs(); });

    // A forced stop has a moment to write its outcomes. What it cannot write by then stays in the journal.
    std::stop_source giveUp;
    workspace.cancelOn(giveUp.get_token());
    std::jthread deadline;
    const std::stop_callback startDeadline(m_forced.get_token(), [&] {
        deadline = std::jthread([&](const std::stop_token& finished) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any().wait_for(lock, finished, 1s, [] { return false; });
            giveUp.request_stop();
        });
    });

    Shift shift(workspace, *m_runner, pool, *journal, m_options);
    while (step(shift, pool)) {
        std::unique_lock lock(m_bellMutex);
        const Steady::duration nap = m_failingSince ? 200ms : shift.hasMoreToRead() ? 0ms : 25ms;
        m_bell.wait_for(lock, nap, [&] { return m_rung; });
        m_rung = false;
    }
    notify(shift.reasonToStop().empty() ? "The worker stopped."
                                        : cat("The worker stopped: ", shift.reasonToStop(), '.'));
}

bool Engine::step(Shift& shift, RunnerPool& pool) {
    std::unique_lock lock(m_mutex);
    const WorkerState state = m_status.state;
    lock.unlock();
    std::string trouble;
    try {
        publish(shift.round(state == WorkerState::Running));
        if (std::exchange(m_failingSince, std::nullopt)) {
            notify(cat("The ", m_source.jobsTable.empty() ? "server" : "database", " works again."));
        }
        trouble = shift.trouble();
    } catch (const Cancelled&) {
        throw Error("The worker was stopped before it could write its last outcomes.",
                    "The next worker on this machine writes them.");
    } catch (const StoreError& error) {
        // A worker that is meant to end does not wait for ever, but it never gives up on a running job.
        m_failingSince = m_failingSince.value_or(Steady::now());
        const bool meantToEnd =
            state == WorkerState::Stopping || m_options.stopWhenEmpty || !shift.reasonToStop().empty();
        if (meantToEnd && Steady::now() - *m_failingSince > 10s && !pool.hasRunningJob()) {
            throw;
        }
        trouble = error.withAdvice();
    }
    std::ranges::for_each(m_runner->takeNotices(), [&](const std::string& notice) { notify(notice); });
    if (!trouble.empty() && m_status.error.empty()) {
        notify(trouble + " The worker keeps trying.");
    }
    lock.lock();
    m_status.error = trouble;
    if (m_status.leftAlone != shift.leftAlone()) {
        m_status.leftAlone = shift.leftAlone();
    }
    const bool ending = state == WorkerState::Stopping || !shift.reasonToStop().empty();
    return !ending || !shift.holdsNothing();
}

void Engine::publish(std::vector<WorkerEvent> events) {
    constexpr std::size_t mostEvents = 100'000;
    const std::scoped_lock lock(m_mutex);
    for (WorkerEvent& event : events) {
        m_status.done += event.kind == WorkerEvent::Kind::Done ? 1 : 0;
        m_status.failed += event.kind == WorkerEvent::Kind::Failed ? 1 : 0;
        m_status.released +=
            event.kind == WorkerEvent::Kind::Released || event.kind == WorkerEvent::Kind::TimedOut ? 1 : 0;
        m_classStats.add(event);
        m_events.push_back(std::move(event));
        if (m_events.size() > mostEvents) {
            m_events.pop_front();
        }
    }
}

void Engine::notify(std::string message) {
    publish({{.time = m_source.settings.now(), .message = std::move(message)}});
}

void Engine::wake() {
    const std::scoped_lock lock(m_bellMutex);
    m_rung = true;
    m_bell.notify_one();
}

} // namespace qs
