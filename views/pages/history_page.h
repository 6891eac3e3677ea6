#pragma once

#include "items/incident_models.h"
#include "views/action_runner.h"
#include "views/pages/page.h"

class QLabel;

namespace qs {

class TableView;

/// What was done to the source from this machine, and the way back.
class HistoryPage : public Page {
public:
    HistoryPage(Session& session, ActionRunner& runner);

    QString searchHint() const override { return u"Search an action or a job's class"_qs; }
    Filter::Rows searchedRows() const override { return Filter::Rows::Text; }

protected:
    void applyQuery() override { m_entries->setFilter(parseQuery()); }
    void setActive(bool active) override { m_entries->setActive(active); }

private:
    void showStatus();
    void showSelection();
    void askToEmpty();

    Session& m_session;
    ActionRunner& m_runner;
    HistoryTableModel* m_entries;
    TableView* m_table;
    QLabel* m_retention;
    QAction* m_undo = nullptr;
    QAction* m_empty = nullptr;
    Ticket m_measuring;
    Ticket m_emptying;
};

} // namespace qs
