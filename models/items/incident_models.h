#pragma once

#include "items/filtered_table_model.h"

namespace qs {

/// Each row's item is its CauseGroup.
class CauseTableModel : public FilteredTableModel {
public:
    CauseTableModel(Session& session, QObject* parent);
};

/// Each row's item is its LinkedLock.
class LockTableModel : public FilteredTableModel {
public:
    LockTableModel(Session& session, QObject* parent);
};

/// Each row's item is its HistoryEntry.
class HistoryTableModel : public FilteredTableModel {
public:
    HistoryTableModel(Session& session, QObject* parent);
};

} // namespace qs
