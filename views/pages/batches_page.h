#pragma once

#include "items/job_list_model.h"
#include "items/summary_models.h"
#include "views/action_runner.h"
#include "views/pages/page.h"

class QLabel;
class QTabWidget;

namespace qs {

class Inspector;
class TableView;

/// The batches, and below them the jobs of the selected one.
class BatchesPage : public Page {
public:
    BatchesPage(Session& session, ActionRunner& runner);

    QString searchHint() const override { return u"Search a name, an id, state:running"_qs; }
    Filter::Rows searchedRows() const override { return Filter::Rows::Batches; }
    void arrive(const Destination& destination) override;

protected:
    void applyQuery() override { m_batches->setFilter(parseQuery()); }
    void setActive(bool active) override;

private:
    QWidget* makeActions();
    QWidget* makeSearchProgress();
    std::vector<std::string> selectedIds() const;
    void addMembersTab(JobKind kind);
    void showStatus();
    void showSelection();
    void showMembers();

    Session& m_session;
    ActionRunner& m_runner;
    BatchTableModel* m_batches;
    TableView* m_table;
    QTabWidget* m_tabs;
    Inspector* m_options = nullptr;
    QLabel* m_selectedName;
    QLabel* m_explanation;
    QAction* m_retry = nullptr;
    QAction* m_cancel = nullptr;
    std::vector<std::pair<JobListModel*, TableView*>> m_members;
    std::optional<std::string> m_selectedId;
};

} // namespace qs
