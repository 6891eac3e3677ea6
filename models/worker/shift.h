#pragma once

#include "worker/engine_options.h"
#include "worker/intake.h"
#include "worker/job_finder.h"
#include "worker/scaler.h"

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
    /// Why the runner can take no job just now.
    const std::string& trouble() const { return m_readiness.trouble; }
    const std::map<std::string, std::int64_t>& leftAlone() const { return m_finder.leftAlone(); }

private:
    /// What one transaction does.
    struct Changes {
        Settled settled;
        Attempts claimed;
    };

    void collect(bool mayClaim);
    Room room();
    std::size_t jobsAllowed() const;
    void noticeChanges();
    void obey(WorkerSignals current);
    bool seesWork();
    void checkLimits();
    void scale();
    std::vector<WorkerEvent> write(const std::vector<Attempt*>& renewals, bool mayClaim);
    void renew(const std::vector<Attempt*>& renewals);
    void transact(const std::function<void()>& work);
    Attempts claim();
    /// Takes out those that another worker got first.
    void dropLost(Attempts& claimed);
    void prepareConfirmed(Attempts& claimed);
    std::vector<WorkerEvent> resolveDoubt();
    void noteClosingWork();
    void closeWrittenWork();

    Workspace& m_workspace;
    Runner& m_runner;
    RunnerPool& m_pool;
    Journal& m_journal;
    const EngineOptions& m_options;
    const std::vector<std::string> m_queues;
    /// Null for a table.
    Broker* m_broker;
    std::optional<Intake> m_intake;
    JobFinder m_finder;
    Scaler m_scaler;
    Attempts m_finished;
    Attempts m_refunds;
    /// A transaction whose commit was sent and never answered.
    std::optional<Changes> m_doubt;
    /// It came after a commit whose events had to be returned first.
    std::exception_ptr m_lateError;

    Readiness m_readiness;
    WorkerSignals m_signals;
    std::optional<std::string> m_restartAtStart;
    Steady::time_point m_signalsReadAt;
    std::int64_t m_changeToken = 0;
    UnixTime m_second = 0;

    Steady::time_point m_startedAt = Steady::now();
    Steady::time_point m_workedAt = m_startedAt;
    std::int64_t m_jobsTaken = 0;
    bool m_moreToRead = false;
    bool m_lastWriteFailed = false;
    bool m_lastLookStarted = false;
    std::string m_reasonToStop;
};

} // namespace qs
