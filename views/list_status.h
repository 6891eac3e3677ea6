#pragma once

#include "items/job_list_model.h"

#include <QWidget>

class QLabel;

namespace qs {

class TableView;

/// How many rows a job list has, and how many of them are selected.
class ListStatus : public QWidget {
public:
    ListStatus(JobListModel& model, TableView& table);

private:
    void showCount();

    JobListModel& m_model;
    TableView& m_table;
    QLabel* m_count;
};

} // namespace qs
