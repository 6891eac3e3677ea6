#pragma once

#include "worker/engine_options.h"
#include "worker/job_finder.h"

namespace qs {

/// The engine's dealings with the database, from its start to its stop. It lives on the engine's thread.
class Shift {
public:
    Shift(Workspace& workspace, Runner& runner, RunnerPool& pool, Journal& journal, const EngineOptions& options);

    /// Writes outcomes, refunds and renewals and claims more jobs, all in one transaction, or does nothing when
    /// nothing is due. After an exception the same work is still pending.
    std::vector<WorkerEvent> round(bool mayClaim);

    /// Another round should follow at once.
    bool hasMoreToRead() const { return m_moreToRead; }
    bool holdsNothing() const;
    /// Why no more jobs should be claimed; empty while there is no such reason.
    const std::string& reasonToStop() const { return m_reasonToStop; }
    const std::map<std::string, std::int64_t>& leftAlone() const { return m_finder.leftAlone(); }

private:
    void noticeChanges();
    bool seesWork();
    void checkLimits();
    std::vector<WorkerEvent> write(const std::vector<Attempt*>& renewals, bool mayClaim);
    Attempts claim();

    Workspace& m_workspace;
    RunnerPool& m_pool;
    Journal& m_journal;
    const EngineOptions& m_options;
    JobFinder m_finder;
    Attempts m_finished;
    Attempts m_refunds;

    WorkerSignals m_signals;
    std::string m_restartAtStart;
    Steady::time_point m_signalsReadAt;
    std::int64_t m_changeToken = 0;
    UnixTime m_second = 0;

    Steady::time_point m_startedAt = Steady::now();
    std::int64_t m_jobsTaken = 0;
    bool m_moreToRead = false;
    bool m_lastLookStarted = false;
    std::string m_reasonToStop;
};

} // namespace qs
