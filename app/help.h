#pragma once

#include "app/command.h"

/// What the help, the manual page and the shells' completion all say, from the table of commands.
namespace qs {

QList<QCommandLineOption> commonOptions();
/// Its own, then the common ones.
QList<QCommandLineOption> allOptionsOf(const Command& command);
/// "--filter"
std::string flagOf(const QCommandLineOption& option);
std::string usageOf(const Command& command);

struct Example {
    /// Empty for the window.
    std::string_view command;
    /// As typed in a shell.
    std::string_view arguments;
    std::string_view purpose;

    std::string line() const;
};

std::vector<Example> examplesOf(const Command& command);

void printHelp(const Command& command);

} // namespace qs
