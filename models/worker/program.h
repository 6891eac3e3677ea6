#pragma once

#include "base/child_process.h"
#include "worker/handler.h"

namespace qs {

/// Runs it once, with the job on its standard input. docs/handlers.md has the protocol.
Outcome runProgram(ChildProcess::Launch program, const HandlerCall& call);

} // namespace qs
