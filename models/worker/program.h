#pragma once

#include "worker/handler.h"

namespace qs {

struct Program {
    std::string path;
    std::vector<std::string> arguments;
    std::string folder;
};

/// Runs it once, with the job on its standard input and no shell. docs/handlers.md has the protocol.
Outcome runProgram(const Program& program, const HandlerCall& call);

} // namespace qs
