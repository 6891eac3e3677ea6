#pragma once

#include "queue/stores.h"

#include <memory>

/// Laravel's file cache store, read only. Files are named by a hash of their key, so a key can be tested but not
/// listed.
namespace qs::file {

std::unique_ptr<LockStore> makeLockStore(std::string folder);
std::unique_ptr<CacheStore> makeCacheStore(std::string folder);

} // namespace qs::file
