#include "worker/runner_pool.h"

#include <algorithm>
#include <utility>

namespace qs {
namespace {

/// A job that has taken its locks was promised a runner, and is never handed back.
bool hasWaitedTooLong(const Attempt& attempt, Steady::time_point now) {
    return !attempt.task->needsFreeRunner() && now - attempt.claimedAt > std::chrono::seconds(1);
}

} // namespace

RunnerPool::RunnerPool(std::size_t size, Steady::duration rest, Journal& journal, std::function<void()> wakeEngine)
    : m_rest(rest), m_journal(journal), m_wakeEngine(std::move(wakeEngine)), m_slots(size) {
    for (Slot& slot : m_slots) {
        m_threads.emplace_back([this, &slot](const std::stop_token& stop) { work(stop, slot); });
    }
}

RunnerPool::~RunnerPool() {
    for (std::jthread& thread : m_threads) {
        thread.request_stop();
    }
    abortRunningJobs();
}

void RunnerPool::setWidth(std::size_t width) {
    const std::scoped_lock lock(m_mutex);
    m_width = width;
    m_changed.notify_all();
}

void RunnerPool::add(Attempts attempts) {
    const std::scoped_lock lock(m_mutex);
    for (auto& attempt : attempts) {
        const auto place =
            std::ranges::upper_bound(m_waiting, attempt->lane, {}, [](const auto& other) { return other->lane; });
        m_waiting.insert(place, std::move(attempt));
    }
    m_changed.notify_all();
}

void RunnerPool::takeBack(std::size_t firstLane, Attempts& into) {
    const std::scoped_lock lock(m_mutex);
    const auto now = Steady::now();
    for (auto& attempt : m_waiting) {
        if (hasWaitedTooLong(*attempt, now) || (attempt->lane >= firstLane && !attempt->task->needsFreeRunner())) {
            into.push_back(std::move(attempt));
        }
    }
    if (std::erase(m_waiting, nullptr) > 0) {
        m_changed.notify_all();
    }
}

void RunnerPool::takeFinished(Attempts& into) {
    const std::scoped_lock lock(m_mutex);
    std::ranges::move(m_finished, std::back_inserter(into));
    m_finished.clear();
    m_urgentTaken = std::min(m_urgentTaken, std::exchange(m_urgentReported, noLane));
}

void RunnerPool::outcomesWritten() {
    const std::scoped_lock lock(m_mutex);
    m_urgentTaken = noLane;
    m_changed.notify_all();
}

std::vector<Attempt*> RunnerPool::unfinishedReservedBy(UnixTime time) {
    const std::scoped_lock lock(m_mutex);
    std::vector<Attempt*> due;
    const auto check = [&](const std::unique_ptr<Attempt>& attempt) {
        if (attempt && attempt->reservedAt <= time) {
            due.push_back(attempt.get());
        }
    };
    std::ranges::for_each(m_slots, check, &Slot::current);
    for (const auto& attempt : m_waiting) {
        if (attempt->task->needsFreeRunner()) {
            check(attempt);
        }
    }
    return due;
}

Room RunnerPool::room() {
    const std::scoped_lock lock(m_mutex);
    Room room;
    const auto now = Steady::now();
    for (const Slot& slot : std::span(m_slots).first(m_width)) {
        const bool idle = !slot.current && !slot.resting;
        const bool ending =
            slot.current && slot.current->expected < lookAhead && now - slot.current->startedAt < lookAhead;
        room.idle += idle ? 1 : 0;
        room.quick += (idle || ending) && m_rest == Steady::duration::zero() ? 1 : 0;
    }
    // An unwritten outcome may be about to free a lock or cancel a batch, which a job that starts now must see.
    room.idle = m_width == 1 && !m_finished.empty() ? 0 : room.idle;
    for (const auto& attempt : m_waiting) {
        Room::Backlog& backlog = room.waiting[attempt->lane];
        ++backlog.jobs;
        backlog.time += attempt->expected;
    }
    return room;
}

bool RunnerPool::isEmpty() {
    const std::scoped_lock lock(m_mutex);
    return m_waiting.empty() && m_finished.empty() &&
           std::ranges::none_of(m_slots, [](const Slot& slot) { return slot.current != nullptr; });
}

bool RunnerPool::hasRunningJob() {
    return std::ranges::any_of(activity(), [](const auto& job) { return job.has_value(); });
}

std::vector<std::optional<RunningJob>> RunnerPool::activity() {
    const std::scoped_lock lock(m_mutex);
    std::vector<std::optional<RunningJob>> jobs(m_slots.size());
    for (std::size_t index = 0; index < m_slots.size(); ++index) {
        if (const Attempt* attempt = m_slots[index].current.get()) {
            const DecodedJob& job = attempt->task->job();
            jobs[index] = {job.row().id, std::string(job.payload().displayName()), job.row().queue, attempt->startedAt};
        }
    }
    while (jobs.size() > m_width && !jobs.back()) {
        jobs.pop_back();
    }
    return jobs;
}

/// A job whose claim has gone stale, as after a suspend, must not start: another worker may have it by now.
/// Nor must one after a forced stop, which would only cost it an attempt.
bool RunnerPool::hasJobToStart() const {
    const Attempt* next = m_waiting.empty() ? nullptr : m_waiting.front().get();
    return next && !hasWaitedTooLong(*next, Steady::now()) &&
           (next->task->needsFreeRunner() ||
            (!m_abort.stop_requested() && next->lane <= std::min(m_urgentReported, m_urgentTaken)));
}

void RunnerPool::work(const std::stop_token& stop, Slot& slot) {
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, stop, [&] { return &slot < m_slots.data() + m_width && hasJobToStart(); }) &&
           !stop.stop_requested()) {
        slot.current = std::move(m_waiting.front());
        m_waiting.pop_front();
        Attempt& attempt = *slot.current;
        attempt.startedAt = Steady::now();
        if (m_waiting.empty() && !m_finished.empty() && !attempt.task->needsFreeRunner()) {
            // The engine can commit, and claim more, while this last one runs.
            m_wakeEngine();
        }
        lock.unlock();

        const JobId id = attempt.task->job().row().id;
        m_journal.started(id);
        attempt.outcome = attempt.task->run(m_abort.get_token());
        attempt.took = Steady::now() - attempt.startedAt;
        m_journal.finished(id, attempt.outcome);

        lock.lock();
        const bool mayComeBack = attempt.outcome.kind != Outcome::Kind::Completed;
        m_urgentReported = std::min({m_urgentReported, attempt.followerLane, mayComeBack ? attempt.lane : noLane});
        m_finished.push_back(std::move(slot.current));
        if (!hasJobToStart()) {
            m_wakeEngine();
        }
        if (m_rest > Steady::duration::zero()) {
            slot.resting = true;
            m_changed.wait_for(lock, stop, m_rest, [] { return false; });
            slot.resting = false;
        }
    }
}

} // namespace qs
