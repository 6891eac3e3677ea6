#pragma once

#include "worker/engine.h"
#include "worker/native_runner.h"

namespace qs {

/// All that the Worker page or `queuescope work` chooses.
struct WorkerSetup {
    EngineOptions engine;
    NativeOptions native;
    /// Empty for none.
    std::string handlersFile;
};

/// The source's own handlers, with those of the file over them. Throws Error for a wrong file.
Handlers loadHandlers(Handlers builtIn, const std::string& handlersFile);

} // namespace qs
