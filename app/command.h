#pragma once

#include "base/error.h"
#include "items/opened_source.h"
#include "queue/filter.h"

#include <QCommandLineParser>

namespace qs {

/// Ends the program with status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// A parsed command line. Its accessors throw UsageError.
class Invocation {
public:
    explicit Invocation(const QCommandLineParser& parser) : m_parser(parser) {}

    /// Those after the command's name.
    std::vector<std::string> arguments() const;
    bool has(const char* option) const { return m_parser.isSet(QString::fromLatin1(option)); }
    std::optional<std::string> text(const char* option) const;
    /// Of an option that can be given again.
    std::vector<std::string> texts(const char* option) const {
        std::vector<std::string> all;
        for (const QString& value : m_parser.values(QString::fromLatin1(option))) {
            all.push_back(value.toStdString());
        }
        return all;
    }
    std::optional<std::int64_t> number(const char* option, std::int64_t least = 0,
                                       std::int64_t most = longestSpan) const;
    bool wantsJson() const { return has("json"); }

    /// That argument, which may be a saved connection's name, with the options that describe it.
    SourceRequest sourceRequest(std::size_t position = 0) const;
    OpenedSource openSource() const;
    Filter filter(Filter::Rows rows) const;
    /// From the argument "job" or "failed".
    JobKind jobKind(std::size_t position) const;

private:
    const QCommandLineParser& m_parser;
};

struct Command {
    /// Empty for the window.
    std::string name;
    std::string usage;
    std::string summary;
    std::size_t leastArguments = 0;
    std::size_t mostArguments = 0;
    QList<QCommandLineOption> options;
    /// Returns the exit status.
    std::function<int(const Invocation&)> run;
};

constexpr std::size_t anyNumber = std::numeric_limits<std::size_t>::max();

Command windowCommand();
Command sampleCommand();
Command settingsCommand();
Command connectionsCommand();
Command statusCommand();
Command jobsCommand();
Command failedCommand();
Command batchesCommand();
Command locksCommand();
Command showCommand();
Command decodeCommand();
Command exportCommand();
Command causesCommand();
Command doctorCommand();
Command dispatchCommand();
Command workCommand();
Command completionCommand();
Command manualCommand();
std::vector<Command> jobActionCommands();
std::vector<Command> batchAndLockCommands();
std::vector<Command> historyCommands();

/// All that need no display.
std::vector<Command> terminalCommands();

/// Runs the command that the arguments name, and returns the exit status.
int runCommandLine(int argc, char** argv);

} // namespace qs
