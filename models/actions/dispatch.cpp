#include "actions/dispatch.h"

#include "actions/description.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

#include <algorithm>

namespace qs {

std::vector<Dispatched> dispatchDescribed(Workspace& workspace, const JobClasses& classes,
                                          const DispatchRequest& request) {
    const php::Value document = parseJsonFile(request.description, request.fileName);
    std::vector<Outgoing> work =
        readDescription({document, request.fileName}, request.strict, workspace.settings().now());
    std::size_t jobs = 0;
    for (const Outgoing& item : work) {
        const auto* batch = std::get_if<OutgoingBatch>(&item);
        jobs += batch ? batch->jobs.size() : 1;
    }
    if (jobs > maxJobsPerDispatch) {
        throw Error(
            cat(request.fileName, " describes more than the limit of ", words::number(maxJobsPerDispatch), " jobs."),
            "Split it.");
    }
    std::vector<Dispatched> receipts;
    workspace.transaction([&] {
        Dispatcher dispatcher(workspace, classes);
        for (Outgoing& item : work) {
            if (auto* batch = std::get_if<OutgoingBatch>(&item)) {
                std::ranges::move(dispatcher.dispatchBatch(std::move(*batch)), std::back_inserter(receipts));
            } else if (const auto* chain = std::get_if<OutgoingChain>(&item)) {
                receipts.push_back(dispatcher.push(chain->head));
            } else {
                receipts.push_back(dispatcher.dispatch(std::get<OutgoingJob>(item)));
            }
        }
    });
    return receipts;
}

std::string summarize(const std::vector<Dispatched>& receipts) {
    const auto counted = [&](Dispatched::Result result) {
        return std::ranges::count(receipts, result, &Dispatched::result);
    };
    const auto batches = counted(Dispatched::Result::BatchCreated);
    const auto dropped = counted(Dispatched::Result::Dropped);
    return cat("Queued ", words::count(counted(Dispatched::Result::Queued), "job"),
               batches > 0 ? cat(" and created ", words::count(batches, "batch", "batches")) : "", '.',
               dropped > 0
                   ? cat(" Dropped ", words::count(dropped, "duplicate"), " of a unique job whose lock is held.")
                   : "");
}

void noteDispatch(const History& history, const std::vector<Dispatched>& receipts) {
    const std::string summary = summarize(receipts);
    history.note("dispatch", summary.substr(0, summary.size() - 1),
                 std::ranges::count(receipts, Dispatched::Result::Queued, &Dispatched::result));
}

} // namespace qs
