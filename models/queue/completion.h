#pragma once

#include "payload/payload.h"
#include "queue/dispatcher.h"

namespace qs {

/// What Laravel does around a job that has ended: its unique lock, the next link, its batch and the callbacks.
class Completion {
public:
    /// Throws an Error that says why, when any of that would need PHP. Both references must outlive it.
    Completion(Workspace& workspace, const JobClasses& classes, const Payload& payload);

    /// Where its links and callbacks would go.
    const std::vector<std::string>& followerQueues() const { return m_followerQueues; }
    /// The unique lock ends when the job starts.
    bool isUniqueUntilProcessing() const { return m_untilProcessing; }

    /// These belong in the transaction that removes the job's row.
    void succeed(Workspace& workspace) const;
    void fail(Workspace& workspace) const;
    /// For a job dropped because its model is gone: it counts as done, but its chain ends.
    void discard(Workspace& workspace) const;
    void releaseUniqueLock(Workspace& workspace) const;

private:
    void findUniqueLock(Workspace& workspace);
    void checkBatch(Workspace& workspace);
    void checkChain(Workspace& workspace, const php::Value& command);
    void checkCallbacks(Workspace& workspace, const php::Value& callbacks, std::string_view role);
    void checkJob(Workspace& workspace, const OutgoingJob& job, std::string_view role);

    OutgoingJob follower(OutgoingJob job) const;
    void recordInBatch(Workspace& workspace, bool succeeded) const;
    void dispatchCallbacks(Workspace& workspace, const php::Value& callbacks) const;

    const JobClasses& m_classes;
    const Payload& m_payload;
    std::string m_uniqueKey;
    std::string m_uniqueOwner;
    bool m_untilProcessing = false;
    std::vector<std::string> m_followerQueues;
};

} // namespace qs
