#include "app/command.h"

#include "app/sources.h"
#include "app/terminal.h"
#include "base/text.h"
#include "views/main_window.h"

#include <QApplication>
#include <QSocketNotifier>

#include <sys/eventfd.h>

#include <csignal>
#include <cstdlib>

namespace qs {
namespace {

/// Qt aborts when it cannot reach a display, with a message about plugins.
void explainMissingDisplay(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/) {
    if (type != QtFatalMsg) {
        return;
    }
    std::vector<std::string> names;
    for (const Command& command : terminalCommands()) {
        names.push_back(command.name);
    }
    terminal::complain(cat("There is no display to open the window on.\nThese commands need none: ", join(names, ", "),
                           ".\nTry: queuescope sample shop.sqlite && queuescope status shop.sqlite"));
    std::_Exit(1);
}

int runWindow(const Invocation& invocation) {
    if (invocation.has("version")) {
        terminal::print(cat("queuescope ", QCoreApplication::applicationVersion().toStdString()));
        return 0;
    }
    const auto pageName = invocation.text("page");
    const auto page = pageName ? pageNamed(*pageName) : std::nullopt;
    if (pageName && !page) {
        throw UsageError(cat("There is no page \"", *pageName, "\"."),
                         "Use overview, jobs, failed, batches, locks or worker.");
    }
    const SourceRequest request = invocation.sourceRequest();

    int argc = 1;
    std::string program = "queuescope";
    char* argv = program.data();
    const QtMessageHandler usual = qInstallMessageHandler(explainMissingDisplay);
    const QApplication application(argc, &argv);
    qInstallMessageHandler(usual);

    MainWindow window(openWithHandlers);
    request.location.empty() ? window.openLastSource(page) : window.openSource(request, page);
    window.show();
    // A handler may do little more than write to a descriptor.
    static const int signalled = eventfd(0, EFD_CLOEXEC | EFD_SEMAPHORE);
    const QSocketNotifier notifier(signalled, QSocketNotifier::Read);
    QObject::connect(&notifier, &QSocketNotifier::activated, &window, [&window] {
        eventfd_t count = 0;
        eventfd_read(signalled, &count);
        window.stopWorkerAndClose();
    });
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int) { eventfd_write(signalled, 1); });
    }
    return QApplication::exec();
}

} // namespace

Command windowCommand() {
    return {
        .usage = "[SOURCE] [--page NAME]",
        .summary =
            "Open the window on a project, an SQLite file or a database URL; with none, on the last one or the sample.",
        .mostArguments = 1,
        .options = {{"page", "overview, jobs, failed, batches, locks or worker.", "NAME"},
                    {"version", "Print the version."}},
        .run = runWindow};
}

} // namespace qs
