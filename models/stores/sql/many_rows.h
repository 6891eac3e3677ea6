#pragma once

#include "queue/stores.h"
#include "stores/sql/connection.h"

/// One statement for many rows, which saves a server's round trips.
namespace qs::sql {

/// " WHERE id IN (...)", for at least one id.
std::string whereIdIn(std::span<const JobId> ids);

/// `values` holds one for each of the columns, row after row.
void insertRows(Connection& database, const std::string& quotedTable, const std::vector<std::string>& columns,
                std::span<const Param> values);

} // namespace qs::sql
