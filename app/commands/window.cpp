#include "app/command.h"

#include "app/sources.h"
#include "app/spelling.h"
#include "app/terminal.h"
#include "base/text.h"
#include "views/main_window.h"

#include <QApplication>
#include <QSocketNotifier>

#include <fcntl.h>
#include <unistd.h>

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

void closeOnSignals(MainWindow& window) {
    // A handler may do little more than write to a descriptor.
    static std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
        return;
    }
    QObject::connect(new QSocketNotifier(ends[0], QSocketNotifier::Read, &window), &QSocketNotifier::activated, &window,
                     [&window] {
                         if (char byte = 0; read(ends[0], &byte, 1) == 1) {
                             window.stopWorkerAndClose();
                         }
                     });
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int) { [[maybe_unused]] const ssize_t written = write(ends[1], "s", 1); });
    }
}

std::vector<std::string> pageNames() {
    std::vector<std::string> names;
    std::ranges::transform(pageInfos, std::back_inserter(names),
                           [](const PageInfo& page) { return std::string(page.name); });
    return names;
}

int runWindow(const Invocation& invocation) {
    if (invocation.has("version")) {
        terminal::print(cat("queuescope ", QCoreApplication::applicationVersion().toStdString()));
        return 0;
    }
    const auto pageName = invocation.text("page");
    const auto page = pageName ? pageNamed(*pageName) : std::nullopt;
    if (pageName && !page) {
        const auto meant = likelyMeant(*pageName, pageNames());
        throw UsageError(cat("There is no page \"", *pageName, "\"."),
                         meant ? cat("Did you mean \"", *meant, "\"?")
                               : cat("Use one of ", join(pageNames(), ", "), '.'));
    }
    const SourceRequest request = invocation.sourceRequest();

    int argc = 1;
    std::string program = "queuescope";
    char* argv = program.data();
    const QtMessageHandler usual = qInstallMessageHandler(explainMissingDisplay);
    const QApplication application(argc, &argv);
    qInstallMessageHandler(usual);
    QGuiApplication::setDesktopFileName(u"queuescope"_qs);

    MainWindow window(openWithHandlers);
    request.location.empty() ? window.openLastSource(page) : window.openSource(request, page);
    window.show();
    closeOnSignals(window);
    return QApplication::exec();
}

} // namespace

Command windowCommand() {
    return {
        .usage = "[SOURCE] [--page NAME]",
        .summary =
            "Open the window on a project, an SQLite file or a database URL; with none, on the last one or the sample.",
        .mostArguments = 1,
        .options = {{"page", toQString(join(pageNames(), ", ") + '.'), "NAME"}, {"version", "Print the version."}},
        .run = runWindow};
}

} // namespace qs
