#pragma once

#include "queue/stores.h"

namespace qs {

/// What one transaction of an action takes away or alters: all that undo, and recovery after a crash, need to know.
struct Change {
    struct AlteredBatch {
        /// Both without their options.
        Batch before;
        Batch after;
    };

    JobKind kind = JobKind::Waiting;
    std::vector<Job> removed;
    /// The row that the action comes to next. If that is gone too after a crash, workers were busy here.
    std::optional<JobId> witness;
    /// Those of `removed` or `retried` that the store missed after all.
    std::vector<JobId> spared;
    /// As they were, without their payloads.
    std::vector<Job> placed;
    /// Failures whose jobs go to a store with a commit of its own. They have only their id, uuid and connection.
    std::vector<Job> retried;
    bool pushConfirmed = false;
    std::vector<Lock> releasedLocks;
    std::vector<Batch> removedBatches;
    std::vector<AlteredBatch> alteredBatches;

    bool isUndoable() const;
    /// Adds what the same transaction found out later.
    void merge(Change later);

    /// Compressed, with a checksum. docs/files.md has the format.
    std::string encode() const;
    /// Throws Error when the bytes are damaged.
    static Change decode(std::string_view bytes);
};

} // namespace qs
