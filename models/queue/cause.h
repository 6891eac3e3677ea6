#pragma once

#include "queue/exception.h"

namespace qs {

/// What failures have in common when they are one problem: the exception's class, its place and its message's pattern.
struct Cause {
    std::string className;
    /// With ids, numbers and quoted values replaced.
    std::string message;
    std::string file;
    std::int64_t line = 0;
    /// The worker failed while reserving the job.
    bool neverStarted = false;

    /// From the `exception` column. It reads the outermost exception alone.
    static Cause of(std::string_view exceptionText);

    /// For `cause:` in a filter. It stays the same from one release of the application to the next.
    std::string id() const;
};

/// "Order 1042 of 'acme' failed" gives "Order N of '…' failed".
std::string messagePattern(std::string_view message);

} // namespace qs
