#pragma once

#include "queue/filter.h"
#include "queue/job_export.h"
#include "queue/workspace.h"

namespace qs {

/// Visits the jobs that match, by id, until `visit` returns false. No read is open during a visit.
void forEachMatch(Workspace& workspace, JobKind kind, const Filter& filter, Scan scan,
                  const std::function<bool(const DecodedJob&)>& visit);

enum class SortKey { Id, Name, Arguments, Exception, Queue, State, Attempts, Time };

struct ListQuery {
    JobKind kind = JobKind::Waiting;
    Filter filter;
    SortKey sortKey = SortKey::Id;
    bool descending = false;
    /// As in Scan.
    std::function<void(double)> progress;
};

/// The ids of the matching jobs, in order. When sorting by id, `partial` sees them now and then as they are found.
std::vector<JobId> listIds(Workspace& workspace, const ListQuery& query,
                           const std::function<void(const std::vector<JobId>&)>& partial = {});

/// Writes the matches, in the order of their list command, and returns how many there were.
std::int64_t exportJobs(Workspace& workspace, JobKind kind, const Filter& filter, ExportFormat format,
                        const std::function<void(std::string_view)>& write,
                        const std::function<void(double)>& progress = {});

/// The rows that a row id or a uuid names. Throws Error when there are none.
std::vector<JobId> idsNamed(Workspace& workspace, JobKind kind, const std::string& idOrUuid);

/// An unfiltered list by id, with its oldest rows read again and its new ones added, which is where a queue changes.
/// Empty when neither end has changed, and for any other list.
std::optional<std::vector<JobId>> withFreshEnds(Workspace& workspace, const ListQuery& query,
                                                std::span<const JobId> ids);

} // namespace qs
