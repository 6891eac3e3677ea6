#pragma once

#include "base/clock.h"

#include <string>
#include <vector>

namespace qs {

constexpr int mostRunners = 256;

struct EngineOptions {
    /// Highest priority first; empty for the connection's default queue.
    std::vector<std::string> queues;
    int concurrency = 1;
    /// When it is higher, runners are added while jobs wait.
    int maxConcurrency = 0;
    bool stopWhenEmpty = false;
    /// 0 for no limit.
    std::int64_t maxJobs = 0;
    Seconds maxTime = 0;
    Seconds maxIdle = 0;
    /// A runner's break after each job.
    Steady::duration rest{};
};

} // namespace qs
