#pragma once

#include "queue/stores.h"

namespace qs {

/// As JobList::scan(), but a long scan visits each slice on another thread while it reads the next. The visits are
/// still one at a time and in order. They must not use the workspace's stores.
void scanAhead(JobList& list, const Scan& scan, const SliceVisitor& visit);

} // namespace qs
