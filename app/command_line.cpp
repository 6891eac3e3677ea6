#include "app/command.h"

#include "app/commands/backends.h"
#include "app/help.h"
#include "app/spelling.h"
#include "app/terminal.h"
#include "base/text.h"
#include "connections/saved.h"
#include "project/location.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <algorithm>

namespace qs {
namespace {

/// Qt's own message, unless there is a better one.
UsageError complaintAboutOptions(const Command& command, const QCommandLineParser& parser) {
    if (parser.unknownOptionNames().isEmpty()) {
        return UsageError(parser.errorText().toStdString());
    }
    std::vector<std::string> known;
    for (const QCommandLineOption& option : allOptionsOf(command)) {
        known.push_back(option.names().last().toStdString());
    }
    const auto meant = likelyMeant(parser.unknownOptionNames().front().toStdString(), known);
    return UsageError(parser.errorText().toStdString(), meant ? cat("Did you mean --", *meant, '?') : "");
}

/// For the word in a command's place. Unless it is a source, it may be a slip, or Artisan's name for the command.
void refuseMistypedCommand(const std::string& word, const std::vector<Command>& commands) {
    constexpr std::string_view artisanPrefix = "queue:";
    std::vector<std::string> names;
    std::ranges::transform(commands, std::back_inserter(names), &Command::name);
    const auto meant = likelyMeant(word.substr(word.starts_with(artisanPrefix) ? artisanPrefix.size() : 0), names);
    if (meant && !QFileInfo::exists(toQString(word)) && resolveSavedName({.location = word}).location == word) {
        throw UsageError(cat("There is no command \"", word, "\"."), cat("Did you mean \"", *meant, "\"?"));
    }
}

int parseAndRun(const Command& command, const QStringList& words) {
    QCommandLineParser parser;
    parser.addOptions(allOptionsOf(command));
    if (!parser.parse(words)) {
        throw complaintAboutOptions(command, parser);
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
    QList<QCommandLineOption> options = allOptionsOf(window);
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
          std::vector{dispatchCommand(), workCommand(), connectionsCommand(), settingsCommand(), sampleCommand(),
                      completionCommand(), manualCommand()}}) {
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
        if (command.name.empty() && words.filter(u"--ssh"_qs).isEmpty()) {
            refuseMistypedCommand(words.value(position).toStdString(), commands);
        }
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
