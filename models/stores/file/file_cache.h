#pragma once

#include "queue/workspace.h"

#include <memory>

/// Laravel's file cache store. Files are named by a hash of their key, so a key can be tested but not listed.
namespace qs::file {

std::unique_ptr<LockStore> makeLockStore(std::string folder, std::optional<LaravelVersion> version, Access access);
std::unique_ptr<CacheStore> makeCacheStore(std::string folder, Access access);

} // namespace qs::file
