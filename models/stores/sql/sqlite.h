#pragma once

#include "queue/workspace.h"
#include "stores/sql/connection.h"

namespace qs::sql {

/// Opens a file that exists, and never creates one. An empty file is an empty database. Throws Error.
std::unique_ptr<Connection> openSqlite(const std::string& absolutePath, Access access);

} // namespace qs::sql
