#pragma once

#include "items/job_list_model.h"
#include "views/action_runner.h"
#include "views/widgets/action_bar.h"

namespace qs {

class TableView;

/// What can be done to the selected jobs of a list or, with none selected, to all that it shows.
class JobActionBar : public ActionBar {
public:
    JobActionBar(Session& session, ActionRunner& runner, JobListModel& model, TableView& table);

    /// The one that the list is narrowed to, which queue actions then suggest.
    void setQueue(std::optional<std::string> queue) { m_queue = std::move(queue); }

private:
    void addFailureActions();
    void addWaitingActions();
    void addQueueActions();
    void showTargets();
    void editAndRetry();

    std::vector<JobId> targets() const;
    /// "3 jobs"
    QString targetText() const;
    std::vector<std::string> knownQueues() const;
    void askWhichQueue(const QString& verb, const std::string& explanation,
                       const std::function<void(const std::string&)>& chosen);

    Session& m_session;
    ActionRunner& m_runner;
    JobListModel& m_model;
    TableView& m_table;
    std::optional<std::string> m_queue;
    /// Those that act on the targets.
    std::vector<QAction*> m_rowActions;
    QAction* m_retry = nullptr;
    QAction* m_edit = nullptr;
    QAction* m_delete = nullptr;
    Ticket m_reading;
};

} // namespace qs
