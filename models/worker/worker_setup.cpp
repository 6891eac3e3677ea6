#include "worker/worker_setup.h"

#include "worker/handlers_file.h"

namespace qs {
namespace {

class MixedRunner final : public Runner {
public:
    MixedRunner(Handlers handlers, const NativeOptions& options, std::unique_ptr<Runner> php)
        : m_nativeClasses(handlers.classes),
          m_native(makeNativeRunner(std::move(handlers), options)),
          m_php(std::move(php)) {}

    Offer consider(Workspace& workspace, DecodedJob job) override {
        Runner& chosen = m_nativeClasses.contains(job.payload().handlerName()) ? *m_native : *m_php;
        return chosen.consider(workspace, std::move(job));
    }

    void setWidth(std::size_t width) override { m_php->setWidth(width); }
    Readiness readiness() override { return m_php->readiness(); }
    std::vector<std::string> takeNotices() override { return m_php->takeNotices(); }

private:
    JobClasses m_nativeClasses;
    std::unique_ptr<Runner> m_native;
    std::unique_ptr<Runner> m_php;
};

} // namespace

Handlers loadHandlers(Handlers builtIn, const std::string& handlersFile) {
    if (!handlersFile.empty()) {
        builtIn.merge(readHandlersFile(handlersFile));
    }
    return builtIn;
}

std::unique_ptr<Runner> makeRunner(const ResolvedSource& source, Handlers handlers, const WorkerSetup& setup) {
    if (!source.php) {
        return makeNativeRunner(std::move(handlers), setup.native);
    }
    auto php = makePhpRunner(source, setup.engine.queues, setup.native.worker, setup.php);
    return handlers.byName.empty() ? std::move(php)
                                   : std::make_unique<MixedRunner>(std::move(handlers), setup.native, std::move(php));
}

} // namespace qs
