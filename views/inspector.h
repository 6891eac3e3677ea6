#pragma once

#include "items/session.h"
#include "views/inspect/report_view.h"

namespace qs {

/// Everything about one job of a list. It follows the row, and keeps the job on show when the row has gone.
class Inspector : public ReportView {
public:
    Inspector(Session& session, JobKind kind);

    void inspect(JobId id);
    /// A batch's options and callbacks.
    void inspectBatch(const std::string& id);
    void clear();

private:
    void showLocks();
    void followStrictMode();

    Session& m_session;
    JobKind m_kind;
    std::optional<JobId> m_id;
};

} // namespace qs
