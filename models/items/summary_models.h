#pragma once

#include "items/filtered_table_model.h"

/// The tables that are read whole: queues and batches.
namespace qs {

/// One row for each queue that has jobs, or has had lately.
class QueueTableModel : public SmallTableModel {
public:
    QueueTableModel(Session& session, QObject* parent);

    /// The state that a column counts.
    static std::optional<JobState> stateOfColumn(int column);
    void update();

private:
    Session& m_session;
};

struct ListedBatch {
    Batch batch;
    std::string explanation;
};

/// Each row's item is a ListedBatch.
class BatchTableModel : public FilteredTableModel {
public:
    /// Keeps the newest `mostRows`.
    BatchTableModel(Session& session, QObject* parent, std::size_t mostRows = std::numeric_limits<std::size_t>::max());
    static constexpr int progressColumn = 2;
};

} // namespace qs
