#pragma once

#include "items/job_list_model.h"
#include "views/action_runner.h"
#include "views/pages/page.h"

class QButtonGroup;
class QComboBox;

namespace qs {

class CausesPane;
class Inspector;
class JobActionBar;
class TableView;

/// Jobs or Failed: the list, its filters and actions, and the inspector.
class JobsPage : public Page {
public:
    JobsPage(Session& session, JobKind kind, ActionRunner& runner);

    QString searchHint() const override;
    void arrive(const Destination& destination) override;

protected:
    void applyQuery() override;
    void setActive(bool active) override;

private:
    QWidget* makeToolBar();
    std::optional<std::string> chosenQueue() const;
    void chooseQueue(const std::optional<std::string>& queue);
    void applyFilters();
    void filterList();
    std::string filterText() const;
    void showCounts();
    void showStatus();
    void showSelection();

    Session& m_session;
    JobListModel* m_model;
    TableView* m_table;
    Inspector* m_inspector;
    QComboBox* m_queues;
    QButtonGroup* m_states;
    JobActionBar* m_actions;
    /// Only the Failed page has one.
    CausesPane* m_causes;
    /// The last query that was valid.
    std::string m_appliedQuery;
    bool m_selectFirst = false;
};

} // namespace qs
