#pragma once

#include "queue/attempt_rules.h"
#include "worker/handler.h"

namespace qs {

struct NativeOptions {
    /// For the jobs that set no limits of their own.
    JobOptions worker = stockWorkerOptions();
    /// Fail jobs that hold serialized objects.
    bool strict = false;
};

/// Applies Laravel's job rules in C++ and calls a handler. It takes only jobs that it can see through to the end.
std::unique_ptr<Runner> makeNativeRunner(Handlers handlers, NativeOptions options);

} // namespace qs
