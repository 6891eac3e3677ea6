#pragma once

#include "support/process.h"

namespace qs::test {

struct TypedAnswer {
    /// What must be on the screen first.
    std::string question;
    std::string line;
};

/// Runs Queuescope on a pseudo-terminal, and types the answers. All that the screen showed is in `out`.
Finished queuescopeOnTerminal(const Words& arguments, const std::vector<TypedAnswer>& answers);

} // namespace qs::test
