#include "worker/worker_setup.h"

#include "worker/handlers_file.h"

namespace qs {

Handlers loadHandlers(Handlers builtIn, const std::string& handlersFile) {
    if (!handlersFile.empty()) {
        builtIn.merge(readHandlersFile(handlersFile));
    }
    return builtIn;
}

} // namespace qs
