#pragma once

#include "actions/history.h"
#include "queue/broker.h"

/// What only SQS or Beanstalkd can do, to a whole queue. None of it can be undone.
namespace qs {

/// Named as the workspace names them. It changes no job.
std::vector<BrokerQueue> describeBrokerQueues(Workspace& workspace);

constexpr std::int64_t usualSampleSize = 10;
constexpr Seconds usualTubePause = 3600;
constexpr std::int64_t everyJobOfTube = 2'000'000'000;

struct QueueOrder {
    QueueControl control;
    std::string queue;
    /// The most jobs to sample or kick, or the seconds to pause; 0 ends a pause.
    std::int64_t amount = 0;

    /// What the user must agree to first. The warning is empty when there is nothing to lose.
    std::string question() const;
    std::string warning() const;
};

/// Throws Error unless the queue's back end can do that.
void requireControl(Workspace& workspace, const QueueOrder& order);
/// Returns what it has done, as a sentence.
std::string controlQueue(Workspace& workspace, const QueueOrder& order, const History& history);

} // namespace qs
