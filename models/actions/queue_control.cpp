#include "actions/queue_control.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace qs {
namespace {

/// The connection that a queue's name points to.
OpenBroker brokerFor(Workspace& workspace, const QueueOrder& order) {
    const std::string_view other = workspace.settings().otherConnectionOf(order.queue);
    const std::string prefix = other.empty() ? "" : cat(other, ':');
    for (const OpenBroker& open : workspace.brokers()) {
        if (open.queuePrefix == prefix && open.broker->controls().contains(order.control)) {
            return open;
        }
    }
    const bool needsTube = order.control == QueueControl::Kick || order.control == QueueControl::Pause;
    throw Error(cat("Only ", needsTube ? "Beanstalkd" : "SQS", " can do that, and the queue \"", order.queue,
                    "\" is not there."));
}

std::string summaryOf(const QueueOrder& order, std::int64_t reached) {
    switch (order.control) {
    case QueueControl::Sample:
        return reached == 0 ? cat("No message of ", order.queue, " can be received now.")
                            : cat("Sampled ", words::count(reached, "message"), " of ", order.queue,
                                  ". Each has spent an attempt.");
    case QueueControl::Purge:
        return cat("SQS is purging ", order.queue, ", which can take a minute.");
    case QueueControl::Redrive:
        return cat("SQS is moving the messages of ", order.queue, " back.");
    case QueueControl::Kick:
        return cat("Kicked ", words::count(reached, "job"), " of ", order.queue, '.');
    default:
        return order.amount == 0 ? cat("Resumed ", order.queue, '.')
                                 : cat("Paused ", order.queue, " for ", words::span(order.amount), '.');
    }
}

} // namespace

std::vector<BrokerQueue> describeBrokerQueues(Workspace& workspace) {
    std::vector<BrokerQueue> all;
    for (const OpenBroker& open : workspace.brokers()) {
        for (BrokerQueue& queue : open.broker->describeQueues()) {
            queue.name.insert(0, open.queuePrefix);
            for (auto& [state, job] : queue.next) {
                job.id += open.firstId;
                job.queue = queue.name;
            }
            all.push_back(std::move(queue));
        }
    }
    return all;
}

std::string QueueOrder::question() const {
    switch (control) {
    case QueueControl::Sample:
        return cat("Receive up to ", words::count(amount, "message"), " from ", queue, '?');
    case QueueControl::Purge:
        return cat("Purge ", queue, '?');
    case QueueControl::Redrive:
        return cat("Move the messages of ", queue, " back to their queues?");
    default:
        return {};
    }
}

std::string QueueOrder::warning() const {
    switch (control) {
    case QueueControl::Sample:
        return cat(
            "SQS shows a message only by delivering it, so each job spends one attempt. A job with none left then "
            "fails without running, and the queue's dead-letter policy counts the receive too.",
            queue.ends_with(".fifo") ? " Its message group waits meanwhile." : "");
    case QueueControl::Purge:
        return "Every message is deleted, also those that are being worked on and any sent within the next minute. "
               "This "
               "cannot be undone. Their locks stay, and their batches never finish.";
    case QueueControl::Redrive:
        return "SQS sends each to the queue that it came from, where it runs again.";
    default:
        return {};
    }
}

void requireControl(Workspace& workspace, const QueueOrder& order) {
    brokerFor(workspace, order);
}

std::string controlQueue(Workspace& workspace, const QueueOrder& order, const History& history) {
    constexpr auto names = std::to_array<const char*>({"sample-queue", "purge", "redrive", "kick", "pause-tube"});
    const OpenBroker open = brokerFor(workspace, order);
    const std::int64_t reached =
        open.broker->control(order.control, order.queue.substr(open.queuePrefix.size()), order.amount);
    std::string summary = summaryOf(order, reached);
    history.note(names.at(static_cast<std::size_t>(order.control)), summary.substr(0, summary.size() - 1), reached);
    return summary;
}

} // namespace qs
