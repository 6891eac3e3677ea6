#pragma once

#include "stores/sql/connection.h"

namespace qs::sql {

/// The names of Laravel's tables in one database; empty for those it lacks.
struct TableNames {
    std::string jobs;
    std::string failures;
    std::string batches;
    std::string locks;
    std::string cache;
};

/// What the user or the application's settings say about those names.
struct TableHints {
    std::optional<std::string> prefix;
    TableNames names{"jobs", "failed_jobs", "job_batches", "cache_locks", "cache"};
};

struct Schema {
    ColumnsByTable tables;
    std::string prefix;
    TableNames names;

    bool hasColumn(std::string_view table, std::string_view column) const;
};

/// Tables are recognised by their columns, whatever they are called. Throws Error when that is ambiguous.
Schema discoverSchema(Connection& connection, const TableHints& hints);

} // namespace qs::sql
