#pragma once

#include "monitor/problem.h"
#include "queue/batch_census.h"
#include "queue/lock_links.h"

namespace qs {

/// What the rows of a source say, taken together.
struct Diagnosis {
    std::vector<LinkedLock> locks;
    /// The batches that are unfinished or have impossible counters, by id.
    std::map<std::string, CountedBatch, std::less<>> batches;
    /// The gravest first. Only with Scope::Everything.
    std::vector<Problem> problems;

    /// How long it stood still for its second looks.
    Steady::duration waited{};

    bool hasError() const { return !problems.empty() && problems.front().kind->severity == Severity::Error; }
    /// What the batch's state means.
    std::string explain(const Batch& batch) const;
    /// The batch beside its rows, if it has not changed since they were counted.
    const CountedBatch* countOf(const Batch& batch) const;
    /// The batches as they are now, newest first, each in the state that its rows have shown.
    std::vector<Batch> matchingBatches(Workspace& workspace, const Filter& filter) const;

    enum class Scope { Locks, Batches, Everything };
};

/// Surveys the queue once. A busy queue passes through states that look wrong, so whatever does is looked at again a
/// moment later, and counts only if it has not changed.
Diagnosis diagnose(Workspace& workspace, Diagnosis::Scope scope, const OnProgress& progress = {});

/// Each with a diagnosis of its own.
std::vector<Batch> judgedBatches(Workspace& workspace, const Filter& filter);
std::vector<LinkedLock> matchingLocks(Workspace& workspace, const Filter& filter);

} // namespace qs
