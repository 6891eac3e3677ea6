#include "queue/survey.h"

#include "queue/read_ahead.h"

namespace qs {

void surveyJobs(Workspace& workspace, JobKind kind, const std::function<void(const DecodedJob&)>& visit) {
    constexpr int mostCatchUps = 3;
    JobList* list = workspace.list(kind);
    if (!list) {
        return;
    }
    const Settings& settings = workspace.settings();
    const auto offer = [&](Job& row) {
        const DecodedJob job(std::move(row), settings, settings.now());
        visit(job);
    };
    JobId highestSeen = 0;
    scanAhead(*list, {.detail = Detail::Payload}, [&](std::vector<Job>& slice) {
        for (Job& row : slice) {
            highestSeen = std::max(highestSeen, row.id);
            offer(row);
        }
        return SliceEnding();
    });
    // Only a table's ids tell which rows are new.
    for (int round = 0; round < mostCatchUps && list->joinsTransaction(); ++round) {
        const JobId known = highestSeen;
        list->scan({.newestFirst = true, .detail = Detail::Payload}, [&](std::vector<Job>& slice) {
            for (Job& row : slice) {
                if (row.id <= known) {
                    return false;
                }
                highestSeen = std::max(highestSeen, row.id);
                offer(row);
            }
            return true;
        });
        if (highestSeen == known) {
            return;
        }
    }
}

std::string whyJobsMayBeUnseen(Workspace& workspace) {
    const Settings& settings = workspace.settings();
    if (!settings.unseenJobs.empty()) {
        return settings.unseenJobs;
    }
    if (!workspace.jobs()) {
        return "The application's queue is not in this database.";
    }
    // Every new application has a jobs table, also one whose queue is in Redis.
    const bool unused =
        !settings.application && workspace.jobs()->joinsTransaction() && workspace.jobs()->lastId() == 0;
    return unused ? "The jobs table has never had a row, so the application's queue may be elsewhere." : "";
}

} // namespace qs
