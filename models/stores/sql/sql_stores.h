#pragma once

#include "queue/settings.h"
#include "queue/stores.h"
#include "stores/sql/schema.h"

#include <algorithm>
#include <memory>

/// Each store borrows its connection and its schema.
namespace qs::sql {

std::unique_ptr<JobStore> makeJobStore(Connection& connection, const Schema& schema);
std::unique_ptr<FailureStore> makeFailureStore(Connection& connection, const Schema& schema,
                                               const std::string& timeZone);
std::unique_ptr<BatchStore> makeBatchStore(Connection& connection, const Schema& schema);
std::unique_ptr<LockStore> makeLockStore(Connection& connection, const Schema& schema);
std::unique_ptr<CacheStore> makeCacheStore(Connection& connection, const Schema& schema);
std::unique_ptr<RecordStore> makeRecordStore(Connection& connection, const Schema& schema);

/// A stored time, kept in a range where adding to it cannot overflow.
inline std::optional<UnixTime> timeAt(const Row& row, int column) {
    constexpr UnixTime farthest = 1'000'000'000'000'000;
    const auto time = row.optionalInteger(column);
    return time ? std::optional(std::clamp(*time, -farthest, farthest)) : std::nullopt;
}

} // namespace qs::sql
