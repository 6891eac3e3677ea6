#pragma once

#include "actions/action.h"

namespace qs {

/// The reason given for a job that comes back only with `evenDoubtful`.
constexpr std::string_view doubtfulReason =
    "The delete was killed at this job while workers were busy, so it may have run instead.";

/// Puts back what that action took away, with its locks and counters. Killed, it goes on where it was the next time.
Action undoAction(const History& history, const HistoryEntry& entry, bool evenDoubtful = false);

} // namespace qs
