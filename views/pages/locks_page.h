#pragma once

#include "items/summary_models.h"
#include "views/pages/page.h"

namespace qs {

class TableView;

class LocksPage : public Page {
public:
    explicit LocksPage(Session& session);

    QString searchHint() const override { return u"Search a key, kind:unique, state:held"_qs; }

protected:
    void applyQuery() override { m_locks->setFilter(parseQuery(query(), Filter::Rows::Locks)); }
    void setActive(bool active) override { m_locks->setActive(active); }

private:
    void showStatus();

    Session& m_session;
    LockTableModel* m_locks;
    TableView* m_table;
};

} // namespace qs
