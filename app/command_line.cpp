#include "app/command.h"

#include "app/commands/backends.h"
#include "app/terminal.h"
#include "base/text.h"
#include "project/location.h"

#include <QCoreApplication>

#include <algorithm>

namespace qs {
namespace {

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

std::string usageOf(const Command& command) {
    return cat("queuescope ", command.name, command.name.empty() ? "" : " ", command.usage);
}

void printOptions(std::string_view heading, const QList<QCommandLineOption>& options) {
    terminal::print(cat('\n', heading));
    terminal::Table table({{""}, {""}});
    for (const QCommandLineOption& option : options) {
        table.add({{cat("  --", option.names().last().toStdString(), ' ', option.valueName().toStdString())},
                   {option.description().toStdString()}});
    }
}

void printHelp(const Command& command) {
    terminal::print(cat("Usage: ", usageOf(command), "\n\n", command.summary));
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
}

int parseAndRun(const Command& command, const QStringList& words) {
    QCommandLineParser parser;
    parser.addOptions(command.options + commonOptions());
    if (!parser.parse(words)) {
        throw UsageError(parser.errorText().toStdString());
    }
    const Invocation invocation(parser);
    if (invocation.has("help")) {
        printHelp(command);
        return 0;
    }
    const std::vector<std::string> arguments = invocation.arguments();
    if (arguments.size() < command.leastArguments) {
        throw UsageError("An argument is missing.");
    }
    if (arguments.size() > command.mostArguments) {
        throw UsageError(command.name.empty() ? cat("There is no command \"",
                                                    isUrl(arguments.front()) ? "URL" : arguments.front(), "\".")
                                              : "There are too many arguments.");
    }
    return command.run(invocation);
}

/// The command's name is the first word that is no option and no option's value.
qsizetype positionOfCommand(const QStringList& words, const Command& window, std::span<const Command> commands) {
    QList<QCommandLineOption> options = commonOptions() + window.options;
    for (const Command& command : commands) {
        options += command.options;
    }
    qsizetype position = 1;
    for (; position < words.size() && words[position].startsWith(u'-'); ++position) {
        const auto takesValue = [&](const QCommandLineOption& option) {
            return !option.valueName().isEmpty() && option.names().contains(words[position].mid(2));
        };
        position += std::ranges::any_of(options, takesValue) ? 1 : 0;
    }
    return position;
}

} // namespace

std::vector<Command> terminalCommands() {
    std::vector<Command> commands{statusCommand(),  doctorCommand(), jobsCommand(), failedCommand(), causesCommand(),
                                  batchesCommand(), locksCommand(),  showCommand(), decodeCommand(), exportCommand()};
    for (std::vector<Command> more :
         {jobActionCommands(), batchAndLockCommands(), historyCommands(), backendCommands(),
          std::vector{dispatchCommand(), workCommand(), connectionsCommand(), settingsCommand(), sampleCommand()}}) {
        std::ranges::move(more, std::back_inserter(commands));
    }
    return commands;
}

int runCommandLine(int argc, char** argv) {
    QCoreApplication::setApplicationName(u"queuescope"_qs);
    QCoreApplication::setApplicationVersion(QStringLiteral(QUEUESCOPE_VERSION));
    QStringList words;
    for (char* word : std::span(argv, static_cast<std::size_t>(argc))) {
        words << QString::fromUtf8(word);
        // A URL may hold a password, which would stay in the list of processes.
        if (const std::string_view text = word; isUrl(text)) {
            std::fill(word + text.find("://") + 3, word + text.size(), '*');
        }
    }
    if (words.value(1) == u"help") {
        words.removeAt(1);
        words << u"--help"_qs;
    }
    Command command = windowCommand();
    std::vector<Command> commands = terminalCommands();
    const qsizetype position = positionOfCommand(words, command, commands);
    std::optional<QCoreApplication> application;
    if (const auto named = std::ranges::find(commands, words.value(position).toStdString(), &Command::name);
        named != commands.end()) {
        command = std::move(*named);
        words.removeAt(position);
        application.emplace(argc, argv);
    }
    try {
        const int status = parseAndRun(command, words);
        terminal::flush();
        return status;
    } catch (const UsageError& error) {
        terminal::complain(cat(error.withAdvice(), "\nUsage: ", usageOf(command), "\nMore with --help."));
        return 2;
    } catch (const Error& error) {
        terminal::complain(error.withAdvice());
    } catch (const std::exception& error) {
        terminal::complain(error.what());
    }
    return 1;
}

} // namespace qs
