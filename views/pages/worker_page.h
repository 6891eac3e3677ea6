#pragma once

#include "items/worker_control.h"
#include "views/pages/page.h"
#include "views/preferences.h"

class QLabel;
class QLineEdit;
class QSpinBox;

namespace qs {

class Switch;
class TableView;

/// The worker's settings, what each runner is doing, what is left alone, and the log.
class WorkerPage : public Page {
public:
    WorkerPage(Session& session, WorkerControl& worker);

protected:
    void setActive(bool active) override;

private:
    QWidget* makeSettings();
    QWidget* makeHistory();
    void loadSettings();
    void applySettings();
    void storeSettings();
    void showStatus();

    Session& m_session;
    WorkerControl& m_worker;
    Preferences m_preferences;
    QWidget* m_form;
    QLineEdit* m_queues;
    QLineEdit* m_handlers;
    QSpinBox* m_concurrency;
    QSpinBox* m_maxConcurrency;
    QSpinBox* m_memory;
    Switch* m_watchCode;
    QSpinBox* m_tries;
    QSpinBox* m_timeout;
    Switch* m_strict;
    QLabel* m_settingsNote;
    QLabel* m_tally;
    QLabel* m_leftCount;
    TableView* m_runners;
    TableView* m_leftAlone;
};

} // namespace qs
