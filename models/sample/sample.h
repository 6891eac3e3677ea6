#pragma once

#include "queue/dispatcher.h"
#include "worker/handler.h"

/// A bookshop with a queue, for trying Queuescope without PHP.
namespace qs::sample {

constexpr std::string_view cachePrefix = "shop-cache-";
constexpr int concurrency = 3;

/// Never overwrites a file that has content. Throws Error.
void writeDatabase(const std::string& path);

bool isSample(Workspace& workspace);

/// They work on the shop's tables in that file.
Handlers handlers(const std::string& absolutePath);

/// What the shop dispatches in the given second of its day.
std::vector<Dispatched> dispatchTraffic(Workspace& workspace, const JobClasses& classes, std::int64_t second);

} // namespace qs::sample
