#pragma once

#include "queue/filter.h"
#include "queue/workspace.h"

namespace qs {

/// Real values to offer, by qualifier ("class", "arg.order"), each with the number of rows seen to have it.
using SearchValues = std::map<std::string, std::map<std::string, int>, std::less<>>;

/// From the oldest and the newest few hundred rows of each list. Secrets are left out.
SearchValues gatherSearchValues(Workspace& workspace, bool withWaitingJobs);

struct Suggestion {
    /// What replaces the term that is being typed.
    std::string term;
    std::string hint;
};

/// For the last term of `typed`, best first.
std::vector<Suggestion> suggestTerms(std::string_view typed, Filter::Rows rows, const SearchValues& values);
/// Where that term starts.
std::size_t startOfLastTerm(std::string_view typed);

} // namespace qs
