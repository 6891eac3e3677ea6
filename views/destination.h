#pragma once

#include "queue/job.h"
#include "queue/workspace.h"

#include <QString>

#include <array>

namespace qs {

enum class PageId { Overview, Jobs, Failed, Batches, Locks, Problems, Worker, History, Queues, Horizon };

struct PageInfo {
    PageId id;
    /// For `--page` and the settings.
    std::string_view name;
    const char* title;
    const char* icon;
};

constexpr auto pageInfos = std::to_array<PageInfo>({{PageId::Overview, "overview", "Overview", "overview"},
                                                    {PageId::Jobs, "jobs", "Jobs", "jobs"},
                                                    {PageId::Failed, "failed", "Failed", "failed"},
                                                    {PageId::Batches, "batches", "Batches", "batches"},
                                                    {PageId::Locks, "locks", "Locks", "lock"},
                                                    {PageId::Problems, "problems", "Problems", "problems"},
                                                    {PageId::Worker, "worker", "Worker", "worker"},
                                                    {PageId::History, "history", "History", "history"},
                                                    {PageId::Queues, "queues", "Queues", "queues"},
                                                    {PageId::Horizon, "horizon", "Horizon", "horizon"}});

inline const PageInfo& infoOf(PageId page) {
    return pageInfos.at(static_cast<std::size_t>(page));
}

inline std::optional<PageId> pageNamed(std::string_view name) {
    for (const PageInfo& info : pageInfos) {
        if (info.name == name) {
            return info.id;
        }
    }
    return std::nullopt;
}

inline bool hasPage(const Source& source, PageId page) {
    return page == PageId::Queues ? source.hasQueueControls : page != PageId::Horizon || source.hasHorizon;
}

/// Where a link leads.
struct Destination {
    PageId page = PageId::Overview;
    /// For the search box.
    std::string query;
    std::optional<std::string> queue;
    std::optional<JobState> state;
    /// It names one thing, which is selected on arrival.
    bool selectFirst = false;

    static Destination job(JobId id, JobKind kind = JobKind::Waiting) {
        return {.page = kind == JobKind::Failed ? PageId::Failed : PageId::Jobs,
                .query = "id:" + std::to_string(id),
                .selectFirst = true};
    }
    static Destination jobsIn(std::optional<std::string> queue, std::optional<JobState> state) {
        return state == JobState::Failed ? Destination{.page = PageId::Failed, .queue = std::move(queue)}
                                         : Destination{.page = PageId::Jobs, .queue = std::move(queue), .state = state};
    }
};

} // namespace qs
