#pragma once

#include "items/filtered_table_model.h"
#include "queue/horizon.h"

namespace qs {

class SupervisorTableModel : public FilteredTableModel {
public:
    SupervisorTableModel(Session& session, QObject* parent);
};

/// The newest matches in one of Horizon's lists. A row's subject is its job's uuid.
class HorizonJobTableModel : public FilteredTableModel {
public:
    HorizonJobTableModel(Session& session, Horizon::List list, QObject* parent);

    static constexpr std::size_t mostRows = 500;
};

} // namespace qs
