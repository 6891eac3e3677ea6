#pragma once

#include "items/session.h"
#include "items/table_model.h"

namespace qs {

/// The embedded worker as the window sees it: buttons in, tables out.
class WorkerControl : public QObject {
    Q_OBJECT

public:
    explicit WorkerControl(Session& session);

    /// Applies from the next start. The dispatch dialog shares its handlers file and strict mode.
    WorkerSetup& setup() { return m_setup; }
    const WorkerStatus& status() const { return m_status; }
    bool isStopped() const { return m_status.state == WorkerState::Stopped; }

    void start();
    void setPaused(bool paused);
    /// A second call kills the running jobs.
    void stop();

    SmallTableModel& runners() { return m_runners; }
    /// Newest first.
    SmallTableModel& log() { return m_log; }
    SmallTableModel& completed() { return m_completed; }
    SmallTableModel& classes() { return m_classes; }
    SmallTableModel& leftAlone() { return m_leftAlone; }
    /// The tables are filled only while they can be seen.
    void setTablesShown(bool shown);

Q_SIGNALS:
    void changed();
    /// It could not start, or gave up.
    void failed(const qs::Error& error);

private:
    void poll();
    void remember(std::vector<WorkerEvent> events);
    void fillTables();

    Session& m_session;
    WorkerSetup m_setup;
    WorkerStatus m_status;
    std::deque<Row> m_logRows;
    std::deque<Row> m_completedRows;
    std::vector<ClassStats::Figures> m_figures;
    RowKey m_eventCount = 0;
    bool m_logChanged = false;
    bool m_tablesShown = false;
    SmallTableModel m_runners;
    SmallTableModel m_log;
    SmallTableModel m_completed;
    SmallTableModel m_classes;
    SmallTableModel m_leftAlone;
    QTimer m_pollTimer;
    std::unique_ptr<Engine> m_engine;
    Ticket m_starting;
};

} // namespace qs
