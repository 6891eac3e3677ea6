#include "app/sources.h"

#include "connections/secrets.h"
#include "project/location.h"
#include "sample/sample.h"
#include "worker/job_finder.h"

#include <QTemporaryDir>

namespace qs {

OpenedSource openWithHandlers(const SourceRequest& request, const std::stop_token& stop) {
    SourceRequest resolved = withSecrets(request, stop);
    OpenedSource opened{.request = resolved};
    if (request.location.empty()) {
        const auto folder = std::make_shared<QTemporaryDir>();
        if (!folder->isValid()) {
            throw Error("The sample needs a temporary folder, and none can be made.",
                        "Set TMPDIR to a folder you can write to.");
        }
        resolved.location = folder->filePath(u"sample-shop.sqlite"_qs).toStdString();
        sample::writeDatabase(resolved.location);
        opened.temporaryFiles = folder;
    }
    opened.source = openSource(resolved, systemTime, stop);
    if (isProjectFolder(request.location) || opened.source.product != "SQLite" ||
        !sample::isSample(*opened.source.open(Access::Read))) {
        opened.workerDefaults.queues = {opened.source.settings.defaultQueue};
        return opened;
    }
    if (!opened.source.settings.cachePrefix) {
        resolved.cachePrefix = sample::cachePrefix;
        opened.source = openSource(resolved);
    }
    opened.builtInHandlers = sample::handlers(opened.source.location);
    opened.workerDefaults = {.queues = {"billing", std::string(everyQueue)}, .concurrency = sample::concurrency};
    opened.traffic = [classes = opened.builtInHandlers.classes](Workspace& workspace, std::int64_t second) {
        return sample::dispatchTraffic(workspace, classes, second);
    };
    return opened;
}

} // namespace qs
