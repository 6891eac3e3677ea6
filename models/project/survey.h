#pragma once

#include "project/source_plan.h"
#include "project/trouble.h"

namespace qs {

/// Tries each part of a plan. The open connection must answer; another that does not, or a cache, is left out with a
/// notice. Then it fills in what only the stores can tell. It changes nothing in them.
void survey(SourcePlan& plan, const std::stop_token& stop);

/// Throws Error when the workspace has nothing to show.
void requireQueue(Workspace& workspace, const SourcePlan& plan);

} // namespace qs
