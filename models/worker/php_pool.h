#pragma once

#include "project/bridge.h"
#include "worker/runner.h"

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace qs {

/// Warm PHP processes of one project. A thread of its own boots them, replaces them and listens to the idle ones.
class PhpPool {
public:
    struct Process {
        Bridge bridge;
        /// It runs the code as of this generation.
        std::int64_t generation;
        Steady::time_point startedAt = Steady::now();
    };

    /// `orders` are the bridge's, and `watchCode` replaces the processes whenever the project's files change.
    PhpPool(PhpCommand command, php::Value orders, bool watchCode);
    ~PhpPool();

    /// The first call starts the processes.
    void setWidth(std::size_t width);
    /// Throws Error when the application has never booted.
    Readiness readiness();
    std::vector<std::string> takeNotices();

    /// Waits for a process. Null when aborted, or when the application does not boot.
    std::unique_ptr<Process> borrow(const std::stop_token& abort);
    /// A process that is not `fit` is killed and replaced.
    void giveBack(std::unique_ptr<Process> process, bool fit);
    /// Takes in a message that is about no job. Returns false when the process is leaving.
    bool hear(const php::Value& message);

private:
    void supervise(const std::stop_token& stop);
    void tendIdle();
    void tendBooting();
    void bootMissing();
    void watchCode();
    bool isStillThere(Process& idle);
    bool record(const php::Value& message);
    void announce(std::string notice);
    void retire(std::unique_ptr<Process> process);
    void reapRetired(Steady::duration grace);

    const PhpCommand m_command;
    const php::Value m_orders;
    const bool m_watchesCode;

    std::mutex m_mutex;
    std::condition_variable_any m_processFree;
    std::condition_variable_any m_workToDo;
    std::list<std::unique_ptr<Process>> m_idle;
    std::size_t m_borrowed = 0;
    std::size_t m_width = 0;
    std::int64_t m_generation = 0;
    bool m_hasBooted = false;
    std::string m_bootError;
    Readiness m_heard;
    std::vector<std::string> m_notices;

    /// These belong to the supervising thread.
    std::list<std::unique_ptr<Process>> m_booting;
    std::list<std::unique_ptr<Process>> m_retired;
    Steady::time_point m_nextBootAt;
    Steady::time_point m_nextLookAt;
    std::optional<std::size_t> m_codeFingerprint;
    std::jthread m_supervisor;
};

} // namespace qs
