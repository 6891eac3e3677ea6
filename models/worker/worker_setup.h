#pragma once

#include "worker/engine.h"
#include "worker/native_runner.h"
#include "worker/php_runner.h"

namespace qs {

/// All that the Worker page or `queuescope work` chooses.
struct WorkerSetup {
    EngineOptions engine;
    NativeOptions native;
    PhpOptions php;
    /// Empty for none.
    std::string handlersFile;
};

/// The source's own handlers, with those of the file over them. Throws Error for a wrong file.
Handlers loadHandlers(Handlers builtIn, const std::string& handlersFile);

/// Jobs that have a handler go to it. The others go to the project's PHP, if there is one.
std::unique_ptr<Runner> makeRunner(const ResolvedSource& source, Handlers handlers, const WorkerSetup& setup);

} // namespace qs
