#pragma once

#include "queue/filter.h"
#include "queue/horizon.h"
#include "queue/workspace.h"

namespace qs {

/// Throws an Error when the source has no Horizon.
Horizon& requireHorizon(Workspace& workspace);

/// Visits the records whose jobs match, newest first, until `visit` returns false. The job has taken the record's row.
void forEachHorizonJob(Workspace& workspace, Horizon::List list, const Filter& filter,
                       const std::function<bool(const Horizon::Record&, const DecodedJob&)>& visit);

/// "redis:default 3, redis:mail 1"
std::string processesText(const Horizon::Supervisor& supervisor);

} // namespace qs
