#include "app/help.h"

#include "app/terminal.h"
#include "base/text.h"

namespace qs {
namespace {

void printOptions(std::string_view heading, const QList<QCommandLineOption>& options) {
    terminal::print(cat('\n', heading));
    terminal::Table table({{""}, {""}});
    for (const QCommandLineOption& option : options) {
        table.add(
            {{cat("  ", flagOf(option), ' ', option.valueName().toStdString())}, {option.description().toStdString()}});
    }
}

} // namespace

QList<QCommandLineOption> commonOptions() {
    return {
        {"json", "Print one JSON object per line."},
        {"env-file", "Read Laravel's settings from this .env file.", "FILE"},
        {"now", "Judge states as of this time; read-only.", "UNIX"},
        {"read-only", "Refuse every change to the source."},
        {"ssh", "Reach SOURCE, a URL or a project's folder, from this host.", "[USER@]HOST[:PORT]"},
        {"php", "How to run a project's PHP. Default: php.", "COMMAND"},
        {"no-php", "Read a project's .env instead of running its PHP."},
        {"db-host", "Where a project's database server is reached from here.", "HOST[:PORT]"},
        {"connection", "The queue connection's name.", "NAME"},
        {"table-prefix", "Choose among several sets of tables.", "TEXT"},
        {"cache-prefix", "The application's cache prefix, for locks.", "TEXT"},
        {"laravel", "The application's Laravel version, for locks.", "VERSION"},
        {{"h", "help"}, "Show this help."},
    };
}

QList<QCommandLineOption> allOptionsOf(const Command& command) {
    return command.options + commonOptions();
}

std::string flagOf(const QCommandLineOption& option) {
    return "--" + option.names().last().toStdString();
}

std::string usageOf(const Command& command) {
    return Example{command.name, command.usage}.line();
}

std::string Example::line() const {
    return cat("queuescope", command.empty() ? "" : " ", command, arguments.empty() ? "" : " ", arguments);
}

void printHelp(const Command& command) {
    terminal::print(cat("Usage: ", usageOf(command), "\n\n", command.summary, "\n\nExamples:"));
    for (const Example& example : examplesOf(command)) {
        terminal::print(cat("  ", terminal::coloured(cat("# ", example.purpose), Tone::Muted), "\n  ", example.line()));
    }
    if (command.name.empty()) {
        terminal::print("\nCommands, which need no display:");
        terminal::Table table({{""}, {""}});
        for (const Command& other : terminalCommands()) {
            table.add({{"  " + other.name}, {other.summary}});
        }
    }
    if (!command.options.isEmpty()) {
        printOptions("Options:", command.options);
    }
    printOptions("Options of every command:", commonOptions());
    if (command.name.empty()) {
        terminal::print("\nqueuescope COMMAND --help has each command's options and examples.");
    }
}

} // namespace qs
