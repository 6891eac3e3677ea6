#pragma once

#include "items/horizon_models.h"
#include "views/pages/page.h"

class QTabWidget;

namespace qs {

class TableView;

/// Horizon's supervisors, and its completed and failed jobs.
class HorizonPage : public Page {
public:
    explicit HorizonPage(Session& session);

    QString searchHint() const override { return u"Search Horizon's completed and failed jobs"_qs; }

protected:
    void applyQuery() override;
    void setActive(bool active) override;

private:
    void showStatus();

    SupervisorTableModel* m_supervisors;
    TableView* m_supervisorTable;
    QTabWidget* m_tabs;
    std::vector<std::pair<HorizonJobTableModel*, TableView*>> m_lists;
};

} // namespace qs
