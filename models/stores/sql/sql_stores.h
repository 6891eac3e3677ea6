#pragma once

#include "queue/settings.h"
#include "queue/stores.h"
#include "stores/sql/schema.h"

#include <algorithm>
#include <memory>

/// Each store borrows what it is given.
namespace qs::sql {

/// A table that exists, and has the columns of its role.
struct Table {
    Connection& connection;
    const std::string& name;
    const Columns& columns;

    std::string quotedName() const { return connection.quoted(name); }
};

std::unique_ptr<JobStore> makeJobStore(const Table& table);
std::unique_ptr<FailureStore> makeFailureStore(const Table& table, const std::string& timeZone);
std::unique_ptr<BatchStore> makeBatchStore(const Table& table);
std::unique_ptr<LockStore> makeLockStore(const Table& table);
std::unique_ptr<CacheStore> makeCacheStore(const Table& table);
std::unique_ptr<RecordStore> makeRecordStore(Connection& connection, const ColumnsByTable& tables,
                                             const Layout& layout);

/// A stored time, kept in a range where adding to it cannot overflow.
inline std::optional<UnixTime> timeAt(const Row& row, int column) {
    constexpr UnixTime farthest = 1'000'000'000'000'000;
    const auto time = row.optionalInteger(column);
    // An import from CSV leaves "", "NULL" or "\N" for NULL, and SQLite reads those as 0.
    if (time == 0 && !row.text(column).starts_with('0')) {
        return std::nullopt;
    }
    return time ? std::optional(std::clamp(*time, -farthest, farthest)) : std::nullopt;
}

} // namespace qs::sql
