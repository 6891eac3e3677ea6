#pragma once

#include "stores/sql/sql_stores.h"

namespace qs::sql {

/// Looks at a table's types and first rows for what an import from CSV or JSON leaves behind. Throws an Error where
/// the rows would be misread. Where they can be read, but not by Laravel, it returns what the user should know.
std::string checkImport(const Table& described, Role role);

} // namespace qs::sql
