#pragma once

#include "payload/command.h"
#include "queue/job_class.h"
#include "worker/runner.h"

namespace qs {

/// The rows behind a job's model references.
class ModelFetch {
public:
    /// Throws Error when a model's table is not certain to be in this database.
    ModelFetch(Workspace& workspace, const JobClass& declared, const Payload& payload);

    bool isEmpty() const { return m_models.empty(); }
    /// Returns the class of a single model that is gone. A collection just lacks its missing members.
    std::optional<std::string> fetch(Workspace& workspace);
    const std::vector<php::Value>& rows() const { return m_rows; }

private:
    std::vector<std::pair<ModelReference, ModelTable>> m_models;
    std::vector<php::Value> m_rows;
};

/// WithoutOverlapping and SkipIfBatchCancelled, whether the handlers file declares them or the payload carries them.
class Middleware {
public:
    /// Throws Error for any other middleware, and when a lock's key is uncertain. `job` must outlive it.
    Middleware(Workspace& workspace, const JobClass& declared, const DecodedJob& job);

    bool isEmpty() const { return m_locks.empty() && !m_skipIfBatchCancelled; }
    /// Takes the locks. Returns the outcome when the job must not run.
    std::optional<Outcome> enter(Workspace& workspace) const;
    void leave(Workspace& workspace) const;

private:
    struct OverlapLock {
        std::string key;
        std::optional<Seconds> releaseAfter;
        Seconds expireAfter;
    };

    void addLock(Workspace& workspace, const Overlap& overlap, std::string_view id, std::string_view prefix);
    std::string lockOwner() const;

    const DecodedJob& m_job;
    std::vector<OverlapLock> m_locks;
    bool m_skipIfBatchCancelled;
};

} // namespace qs
