#pragma once

#include "items/incident_models.h"
#include "views/action_runner.h"
#include "views/pages/page.h"

class QLabel;
class QPushButton;

namespace qs {

class DetailStrip;
class TableView;

class LocksPage : public Page {
public:
    LocksPage(Session& session, ActionRunner& runner);

    QString searchHint() const override { return u"Search a key, kind:unique, state:orphan"_qs; }
    Filter::Rows searchedRows() const override { return Filter::Rows::Locks; }
    void arrive(const Destination& destination) override;

protected:
    void applyQuery() override { m_locks->setFilter(parseQuery()); }
    void setActive(bool active) override;

private:
    QWidget* makeToolBar();
    std::vector<Lock> orphans() const;
    void showStatus();
    void showSelection();
    void goToHolder();
    void goToWaiters();

    Session& m_session;
    ActionRunner& m_runner;
    LockTableModel* m_locks;
    TableView* m_table;
    DetailStrip* m_detail;
    QPushButton* m_holder;
    QPushButton* m_waiters;
    QLabel* m_count = nullptr;
    QAction* m_release = nullptr;
    QAction* m_releaseOrphans = nullptr;
    bool m_selectFirst = false;
};

} // namespace qs
