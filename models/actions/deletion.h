#pragma once

#include "actions/bulk.h"

namespace qs {

/// Removes the rows for good, except those that a worker is running. A dry run also warns of what they leave behind.
BulkReport deleteJobs(Workspace& workspace, JobKind kind, std::span<const JobId> ids, const BulkRun& run);

} // namespace qs
