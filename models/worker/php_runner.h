#pragma once

#include "project/open_source.h"
#include "worker/runner.h"

namespace qs {

/// queue:work's options that only PHP can apply.
struct PhpOptions {
    std::string name = "default";
    std::int64_t memoryMegabytes = 128;
    /// Work in maintenance mode too.
    bool force = false;
    /// Restart PHP when the project's code changes.
    bool watchCode = false;
};

/// Hands jobs to Laravel's own Worker in warm processes of the project. `source` must have PHP.
/// `limits` are for the jobs that set none, and `queues` are told to Laravel's listeners.
std::unique_ptr<Runner> makePhpRunner(const ResolvedSource& source, const std::vector<std::string>& queues,
                                      const JobOptions& limits, const PhpOptions& options);

} // namespace qs
