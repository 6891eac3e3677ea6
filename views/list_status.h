#pragma once

#include "items/job_list_model.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace qs {

class ProgressControl;
class TableView;

/// A job list's count, the progress of its search, the hits in the other list, and its export.
class ListStatus : public QWidget {
public:
    ListStatus(JobListModel& model, TableView& table);

private:
    void showStatus();
    void stopOrResume();
    void countElsewhere();
    void goElsewhere();
    void chooseExportFile();
    void exportTo(const QString& path, ExportFormat format);
    void endExport(Tone tone, const std::string& message);

    JobListModel& m_model;
    TableView& m_table;
    QPushButton* m_elsewhere;
    QLabel* m_count;
    ProgressControl* m_progress;
    QPushButton* m_export;
    /// The query whose hits in the other list are counted.
    std::optional<std::string> m_countedQuery;
    /// How far the export is, while there is one.
    std::optional<double> m_exported;
    Background m_background;
    Ticket m_counting;
    Ticket m_exporting;
};

} // namespace qs
