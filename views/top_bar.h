#pragma once

#include "items/worker_control.h"
#include "views/widgets/basics.h"

namespace qs {

class Page;
class SearchBox;

/// The page's title, the search box, the data's age and the worker's buttons.
class TopBar : public QFrame {
    Q_OBJECT

public:
    TopBar(Session& session, WorkerControl& worker);

    void showPage(const QString& title, const Page& page);
    void focusSearch();
    void startOrStopWorker() { m_startStop->click(); }
    void pauseOrResumeWorker() { m_pause->click(); }

Q_SIGNALS:
    void searchRequested(const std::string& query);
    void dispatchRequested();

private:
    void showAge();
    void showWorker();

    Session& m_session;
    WorkerControl& m_worker;
    QLabel* m_title;
    SearchBox* m_search;
    QLabel* m_age;
    Pill* m_workerState;
    QPushButton* m_pause;
    QPushButton* m_startStop;
    QTimer m_ageTimer;
};

} // namespace qs
