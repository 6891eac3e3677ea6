#pragma once

#include "actions/history.h"

namespace qs {

/// Settles the last step of each action that was killed or lost its database: it finds out whether a delete took
/// place, and forgets the failures whose retry had reached another store. Returns what the user should be told.
std::vector<std::string> finishInterrupted(Workspace& workspace, const History& history);

/// Those of the saved rows that their store has now.
std::vector<JobId> stillStored(Workspace& workspace, const Change& change);

bool hasSameCounters(const Batch& one, const Batch& other);

} // namespace qs
