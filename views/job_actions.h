#pragma once

#include "actions/bulk.h"
#include "items/session.h"

namespace qs {

class Banner;

/// Retry and delete as the window does them: ask, show progress with Cancel, and report.
class JobActions : public QObject {
    Q_OBJECT

public:
    JobActions(Session& session, Banner& banner);

    void retry(std::vector<JobId> ids);
    void remove(JobKind kind, const std::vector<JobId>& ids);

Q_SIGNALS:
    void rowsChanged();

private:
    using Action = std::function<BulkReport(Workspace&, const BulkRun&)>;

    void retryNow(const std::vector<JobId>& ids, std::optional<Seconds> retryFor);
    void askForDeadline(const std::vector<JobId>& ids);
    void run(const std::string& doing, std::size_t total, Action action,
             const std::function<void(const BulkReport&)>& finished);
    void report(const std::string& pastTense, JobKind kind, const BulkReport& report);

    Session& m_session;
    Banner& m_banner;
    bool m_busy = false;
    Ticket m_ticket;
};

} // namespace qs
