#pragma once

#include "items/session.h"
#include "items/table_model.h"
#include "views/destination.h"
#include "views/widgets/basics.h"

namespace qs {

/// The source, the pages with their live counts, and the queues.
class Sidebar : public QFrame {
    Q_OBJECT

public:
    explicit Sidebar(Session& session);

    void markPage(PageId page);

Q_SIGNALS:
    void pageChosen(qs::PageId page);
    void connectionChosen(const std::string& name);
    void linkFollowed(const qs::Destination& destination);

private:
    class PageButton;

    QLayout* makeHeader();
    void showCounts();

    Session& m_session;
    std::vector<PageButton*> m_buttons;
    SmallTableModel* m_queues;
};

} // namespace qs
