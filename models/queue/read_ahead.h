#pragma once

#include "queue/stores.h"

namespace qs {

/// What is left to do with a slice on the scanning thread. Returns false to stop.
using SliceEnding = std::function<bool()>;

/// As JobList::scan(), but a long scan digests each slice on another thread while it reads the next. That is still
/// one slice at a time and in order. Only the ending, which may be empty, can use the workspace's stores.
void scanAhead(JobList& list, Scan scan, const std::function<SliceEnding(std::vector<Job>&)>& digest);

} // namespace qs
