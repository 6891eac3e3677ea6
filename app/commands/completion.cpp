#include "app/help.h"

#include "app/terminal.h"
#include "base/text.h"

#include <QRegularExpression>

namespace qs {
namespace {

/// The arguments that its usage spells out: "job failed" of "SOURCE job|failed ID".
std::string keywordsOf(const Command& command) {
    static const QRegularExpression keyword(u"[a-z]+"_qs);
    const QString arguments = toQString(command.usage).section(u"--"_qs, 0, 0);
    QStringList found;
    for (const QRegularExpressionMatch& match : keyword.globalMatch(arguments)) {
        found << match.captured();
    }
    return found.join(u' ').toStdString();
}

/// Among the arguments, counted from 1.
int keywordPositionOf(const Command& command) {
    return command.usage.starts_with("SOURCE") ? 2 : 1;
}

bool takesFile(const QCommandLineOption& option) {
    return option.valueName() == u"FILE";
}

std::string bashCase(const Command& command) {
    std::vector<std::string> flags;
    std::vector<std::string> withValue;
    std::vector<std::string> withFile;
    for (const QCommandLineOption& option : allOptionsOf(command)) {
        flags.push_back(flagOf(option));
        if (!option.valueName().isEmpty()) {
            (takesFile(option) ? withFile : withValue).push_back(flags.back());
        }
    }
    return cat("    ", command.name.empty() ? "*" : command.name, ") flags='", join(flags, " "), "' valued=' ",
               join(withValue, " "), " ' files=' ", join(withFile, " "), " ' keywords='", keywordsOf(command),
               "' position=", keywordPositionOf(command), " ;;");
}

void printBashCompletion(const std::vector<Command>& commands) {
    terminal::print(R"(_queuescope() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD-1]} flags valued files keywords position
    case ${COMP_WORDS[1]} in)");
    std::vector<std::string> names;
    for (const Command& command : commands) {
        terminal::print(bashCase(command));
        names.push_back(command.name);
    }
    terminal::print(bashCase(windowCommand()));
    terminal::print(cat(R"sh(    esac
    # Bash also parts words at the colons of a URL, so arguments are counted on the line itself.
    local typed words=''
    read -ra typed <<<"${COMP_LINE:0:COMP_POINT}x"
    COMPREPLY=()
    if [[ $valued == *" $before "* ]]; then
        compopt +o default 2>/dev/null
        return 0
    elif [[ $files == *" $before "* ]]; then
        return 0
    elif [[ $word == -* ]]; then
        words=$flags
    elif ((COMP_CWORD == 1)) || [[ $before == help ]]; then
        words=')sh",
                        join(names, " "), R"sh('
    elif ((${#typed[@]} == position + 2)); then
        words=$keywords
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _queuescope queuescope)sh"));
}

std::string zshOptions(const Command& command) {
    std::string specifications;
    for (const QCommandLineOption& option : allOptionsOf(command)) {
        const std::string value = option.valueName().replace(u':', u"\\:"_qs).toStdString();
        specifications +=
            cat(" \\\n        ",
                shellQuoted(cat('*', flagOf(option), '[', option.description().replace(u']', u"\\]"_qs).toStdString(),
                                ']', value.empty() ? "" : cat(':', value, takesFile(option) ? ":_files" : ": "))));
    }
    return specifications;
}

void printZshCompletion(const std::vector<Command>& commands) {
    terminal::print("#compdef queuescope\n\nlocal -a subcommands=(");
    for (const Command& command : commands) {
        terminal::print("    " + shellQuoted(cat(command.name, ':', command.summary)));
    }
    terminal::print(")\nlocal chosen=\n((CURRENT > 2)) && chosen=$words[2]\ncase $chosen in");
    for (const Command& command : commands) {
        const std::string keywords = keywordsOf(command);
        terminal::print(cat(command.name, ")\n    shift words\n    ((CURRENT--))\n    _arguments", zshOptions(command),
                            keywords.empty() ? ""
                                             : cat(keywordPositionOf(command) == 2 ? " ':source:_files'" : "",
                                                   " ':kind:(", keywords, ")'"),
                            " '*:file:_files' ;;"));
    }
    terminal::print(cat("*)\n    _arguments", zshOptions(windowCommand()),
                        " ':source:{_describe command subcommands; _files}' ;;\nesac"));
}

void printFishOptions(const std::string& condition, const QList<QCommandLineOption>& options) {
    for (const QCommandLineOption& option : options) {
        terminal::print(cat("complete -c queuescope", condition, " -l ", flagOf(option).substr(2),
                            option.valueName().isEmpty() ? ""
                            : takesFile(option)          ? " -r"
                                                         : " -x",
                            " -d ", shellQuoted(option.description().toStdString())));
    }
}

void printFishCompletion(const std::vector<Command>& commands) {
    printFishOptions("", commonOptions());
    printFishOptions(" -n __fish_use_subcommand", windowCommand().options);
    for (const Command& command : commands) {
        terminal::print(cat("complete -c queuescope -n __fish_use_subcommand -a ", command.name, " -d ",
                            shellQuoted(command.summary)));
        const std::string condition = cat(" -n 'string match -q -- ", command.name, " (commandline -opc)[2]'");
        printFishOptions(condition, command.options);
        if (const std::string keywords = keywordsOf(command); !keywords.empty()) {
            terminal::print(cat("complete -c queuescope", condition, " -n '__fish_is_nth_token ",
                                keywordPositionOf(command) + 1, "' -f -a '", keywords, '\''));
        }
    }
}

int printCompletion(const Invocation& invocation) {
    const std::map<std::string, void (*)(const std::vector<Command>&)> shells{
        {"bash", printBashCompletion}, {"zsh", printZshCompletion}, {"fish", printFishCompletion}};
    const auto shell = shells.find(invocation.arguments().front());
    if (shell == shells.end()) {
        throw UsageError("There is completion for bash, zsh and fish.");
    }
    shell->second(terminalCommands());
    return 0;
}

} // namespace

Command completionCommand() {
    return {.name = "completion",
            .usage = "bash|zsh|fish",
            .summary = "Print the script that completes these commands in a shell.",
            .leastArguments = 1,
            .mostArguments = 1,
            .run = printCompletion};
}

} // namespace qs
