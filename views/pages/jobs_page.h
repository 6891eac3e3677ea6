#pragma once

#include "items/job_list_model.h"
#include "views/job_actions.h"
#include "views/pages/page.h"

class QButtonGroup;
class QComboBox;
class QPushButton;

namespace qs {

class Inspector;
class TableView;

/// Jobs or Failed: the list, its filters and actions, and the inspector.
class JobsPage : public Page {
public:
    JobsPage(Session& session, JobKind kind, JobActions& actions);

    QString searchHint() const override;
    void arrive(const Destination& destination) override;

protected:
    void applyQuery() override;
    void setActive(bool active) override;

private:
    QWidget* makeToolBar();
    void addActions();
    std::optional<std::string> chosenQueue() const;
    void chooseQueue(const std::optional<std::string>& queue);
    void applyFilters();
    void showCounts();
    void showStatus();
    void showSelection();

    Session& m_session;
    JobActions& m_actions;
    JobListModel* m_model;
    TableView* m_table;
    Inspector* m_inspector;
    QComboBox* m_queues;
    QButtonGroup* m_states;
    QPushButton* m_retry;
    QPushButton* m_delete;
    /// The last query that was valid.
    std::string m_appliedQuery;
    bool m_selectFirst = false;
};

} // namespace qs
