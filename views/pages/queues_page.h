#pragma once

#include "actions/queue_control.h"
#include "items/session.h"
#include "items/table_model.h"
#include "views/pages/page.h"

class QLabel;
class QPushButton;

namespace qs {

class Banner;
class TableView;

/// SQS queues and Beanstalkd tubes, with the controls that only they have.
class QueuesPage : public Page {
public:
    QueuesPage(Session& session, Banner& banner);

protected:
    void setActive(bool active) override;

private:
    QWidget* makeControls();
    void reload();
    void showQueues();
    void showSelection();
    const BrokerQueue* selected() const;
    void ask(QueueControl control);
    void carryOut(const QueueOrder& order);

    Session& m_session;
    Banner& m_banner;
    std::vector<BrokerQueue> m_queues;
    SmallTableModel* m_queueRows;
    TableView* m_table;
    SmallTableModel* m_nextRows;
    TableView* m_nextTable;
    QWidget* m_nextCard = nullptr;
    QLabel* m_explanation = nullptr;
    std::map<QueueControl, QPushButton*> m_buttons;
    bool m_isReading = false;
    bool m_isBusy = false;
    Ticket m_reading;
    Ticket m_writing;
};

} // namespace qs
