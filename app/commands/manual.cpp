#include "app/help.h"

#include "app/terminal.h"
#include "base/text.h"

#include <QCoreApplication>

namespace qs {
namespace {

/// As one line of text, whatever it starts with.
std::string roff(std::string_view text) {
    return "\\&" + toQString(text)
                       .replace(u'\\', u"\\e"_qs)
                       .replace(u'-', u"\\-"_qs)
                       .replace(u'\'', u"\\(aq"_qs)
                       .replace(u'~', u"\\(ti"_qs)
                       .toStdString();
}

void printRoffItem(std::string_view term, std::string_view meaning) {
    terminal::print(cat(".TP\n\\fB", roff(term), "\\fR\n", roff(meaning)));
}

void printRoffOptions(const QList<QCommandLineOption>& options) {
    for (const QCommandLineOption& option : options) {
        printRoffItem(trimmed(cat(flagOf(option), ' ', option.valueName().toStdString())),
                      option.description().toStdString());
    }
}

void printRoffCommand(const Command& command) {
    terminal::print(roff(command.summary));
    printRoffOptions(command.options);
    for (const Example& example : examplesOf(command)) {
        terminal::print(cat(".PP\n", roff(example.purpose), ":\n.RS 4\n", roff(example.line()), "\n.RE"));
    }
}

int printManual(const Invocation& /*invocation*/) {
    const Command window = windowCommand();
    terminal::print(cat(R"(.TH QUEUESCOPE 1 "" "Queuescope )", QCoreApplication::applicationVersion().toStdString(),
                        "\" \"User Commands\"\n.nh\n.ad l"));
    terminal::print(".SH NAME\nqueuescope \\- monitor, mend and run Laravel queues");
    terminal::print(cat(".SH SYNOPSIS\n", roff(usageOf(window)), "\n.br\nqueuescope COMMAND [ARGUMENTS] [OPTIONS]"));
    terminal::print(
        ".SH DESCRIPTION\nQueuescope shows what is waiting in a Laravel queue, what failed and why a queue is stuck.\n"
        "SOURCE is a project's folder, an SQLite file, a URL or a saved connection.\n.SH THE WINDOW");
    printRoffCommand(window);
    terminal::print(".SH COMMANDS\nThese need no display. Results go to standard output, and progress and errors to "
                    "standard error.");
    for (const Command& command : terminalCommands()) {
        terminal::print(cat(".SS ", roff(command.name), "\n\\fB", roff(usageOf(command)), "\\fR\n.PP"));
        printRoffCommand(command);
    }
    terminal::print(".SH OPTIONS OF EVERY COMMAND");
    printRoffOptions(commonOptions());
    terminal::print(".SH EXIT STATUS");
    printRoffItem("0", "Done.");
    printRoffItem("1", "It failed, a row was skipped, or doctor found an error.");
    printRoffItem("2", "Wrong usage.");
    terminal::print(".SH ENVIRONMENT");
    printRoffItem("DB_PASSWORD", "The password for a database URL that has none.");
    printRoffItem("NO_COLOR", "Unless it is empty, nothing is printed in colour.");
    terminal::print(".SH FILES");
    printRoffItem("$XDG_CONFIG_HOME/queuescope", "Settings and saved connections.");
    printRoffItem("$XDG_STATE_HOME/queuescope", "The history for undo, the workers' journals and the charts' samples.");
    terminal::print(
        ".SH SEE ALSO\nThe full manual starts at README.md, in share/doc/queuescope under the installation's prefix.");
    return 0;
}

} // namespace

Command manualCommand() {
    return {.name = "manual", .summary = "Print the manual page, in the format that man reads.", .run = printManual};
}

} // namespace qs
