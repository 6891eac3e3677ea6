#pragma once

#include "project/source_request.h"
#include "queue/dispatcher.h"
#include "worker/worker_setup.h"

namespace qs {

/// A source, with what Queuescope can run on it.
struct OpenedSource {
    SourceRequest request;
    ResolvedSource source;
    Handlers builtInHandlers;
    EngineOptions workerDefaults;
    /// Only the sample has this: it dispatches one second's worth of jobs.
    std::function<std::vector<Dispatched>(Workspace&, std::int64_t second)> traffic;
    /// Keeps a temporary database for as long as the source is in use.
    std::shared_ptr<void> temporaryFiles;

    /// False for the temporary sample, and for a dump that is read as of a fixed time.
    bool isLive() const { return !temporaryFiles && !source.settings.fixedNow; }
};

/// A request with no location asks for a fresh, temporary sample. Called off the GUI thread; throws Error.
using SourceOpener = std::function<OpenedSource(const SourceRequest&, const std::stop_token&)>;

} // namespace qs
