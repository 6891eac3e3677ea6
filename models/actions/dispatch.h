#pragma once

#include "actions/history.h"
#include "queue/dispatcher.h"

namespace qs {

/// One transaction holds them all, and the application's writers wait for it.
constexpr std::size_t maxJobsPerDispatch = 100'000;

struct DispatchRequest {
    /// JSON, as docs/dispatch.md describes it.
    std::string description;
    /// For messages.
    std::string fileName;
    bool strict = false;
};

/// Queues all that is described, or after a mistake nothing. Throws an Error that names the place and the cause.
std::vector<Dispatched> dispatchDescribed(Workspace& workspace, const JobClasses& classes,
                                          const DispatchRequest& request);

/// "Queued 3 jobs in 1 batch."
std::string summarize(const std::vector<Dispatched>& receipts);

void noteDispatch(const History& history, const std::vector<Dispatched>& receipts);

} // namespace qs
