#pragma once

#include "queue/job.h"

#include <functional>
#include <vector>

namespace qs {

enum class Detail {
    /// Neither payload nor exception.
    Columns,
    Payload,
    Everything,
};

struct Scan {
    bool newestFirst = false;
    std::optional<std::string> queue;
    Detail detail = Detail::Everything;
};

/// Gets rows a slice at a time, while no read is open. Returns false to stop.
using SliceVisitor = std::function<bool(std::vector<Job>&)>;

} // namespace qs
