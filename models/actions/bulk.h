#pragma once

#include "queue/workspace.h"

namespace qs {

/// What an action on many jobs did, or would do.
struct BulkReport {
    struct Skip {
        JobId id;
        std::string reason;
    };

    std::int64_t done = 0;
    std::vector<Skip> skipped;
    /// Consequences that the user should know of beforehand.
    std::vector<std::string> warnings;
    /// Why it ended early. What it had done by then stands.
    std::string interruption;

    /// Those of `ids` that were not skipped: what a dry run has promised, and all that its confirmation covers.
    std::vector<JobId> withoutSkipped(std::vector<JobId> ids) const;
    std::vector<JobId> skippedFor(std::string_view reason) const;
    /// "3 skipped: a worker is running it.", one for each reason.
    std::vector<std::string> skipSummary() const;
};

struct BulkRun {
    /// Change nothing, and report what would happen.
    bool dryRun = false;
    /// Gets the number of rows dealt with, after each commit. Returns false to cancel the rest.
    std::function<bool(std::size_t)> progress;
};

/// Returns the reason to skip the row, or nothing once it is dealt with.
using RowAction = std::function<std::optional<std::string>(const Job&)>;

/// Applies `action` to each row as it is at that moment, in short transactions.
/// Throws only when nothing was done yet.
BulkReport forEachRow(Workspace& workspace, JobKind kind, std::span<const JobId> ids, const BulkRun& run,
                      const RowAction& action);

} // namespace qs
