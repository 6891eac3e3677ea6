#pragma once

#include "worker/worker_status.h"

#include <deque>

namespace qs {

/// How each job class has fared in this run of the worker.
class ClassStats {
public:
    struct Figures {
        std::string name;
        std::int64_t runs = 0;
        std::int64_t failures = 0;
        /// Over the last thousand runs. A wait is from when the job was due, in whole seconds as the table has it.
        Steady::duration medianRun{};
        Steady::duration slowRun{};
        Seconds medianWait = 0;
        Seconds slowWait = 0;
    };

    void add(const WorkerEvent& event);
    /// "Slow" is the 95th percentile. Most runs first.
    std::vector<Figures> figures() const;

private:
    struct History {
        std::int64_t runs = 0;
        std::int64_t failures = 0;
        std::deque<Steady::duration> runTimes;
        std::deque<Seconds> waits;
    };

    std::map<std::string, History> m_classes;
};

} // namespace qs
