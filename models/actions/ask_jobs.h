#pragma once

#include "queue/workspace.h"

namespace qs {

/// Has the project's PHP rebuild each job and answer one of the questions in resources/bridge/JobAnswers.php. A job
/// that cannot be rebuilt, as when its model is gone, has no entry. This is too slow for a transaction.
std::map<JobId, php::Value> askAboutJobs(Workspace& workspace, JobKind kind, std::span<const JobId> ids,
                                         std::string_view question);

} // namespace qs
