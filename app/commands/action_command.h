#pragma once

#include "actions/action.h"
#include "app/command.h"

namespace qs {

/// A command that changes a source, from choosing its subjects to its report.
class ActionCommand {
public:
    /// The subjects are the arguments from `firstSubject` on, or --filter, or --all. Without `rows` there is no choice.
    ActionCommand(const Invocation& invocation, std::size_t firstSubject, std::optional<Filter::Rows> rows);

    Workspace& workspace() const { return *m_workspace; }
    const History& history() const { return m_history; }
    /// Empty with --filter and --all.
    const std::vector<std::string>& named() const { return m_named; }
    const Filter& filter() const { return m_filter; }

    std::vector<JobId> chooseJobs(JobKind kind);
    /// Says that a subject does not exist, and makes the command fail in the end.
    void complainOfMissing(const std::string& message);

    enum class Asks { UnlessNamed, Never };
    /// Returns the exit status.
    int run(Action action, Asks asks = Asks::UnlessNamed);

private:
    bool isConfirmed(Action& action);
    void print(const Action& action, const ActionReport& report) const;

    const Invocation& m_invocation;
    std::vector<std::string> m_named;
    Filter m_filter;
    OpenedSource m_opened;
    std::unique_ptr<Workspace> m_workspace;
    History m_history;
    bool m_allFound = true;
};

/// A command with --dry-run and --yes; with `chooses`, also --filter and --all.
Command actionCommand(std::string name, std::string usage, std::string summary, bool chooses,
                      QList<QCommandLineOption> options, std::function<int(const Invocation&)> run);

/// "90", "90s", "15m", "2h" or "7d". Throws UsageError.
std::optional<Seconds> durationOption(const Invocation& invocation, const char* option);

} // namespace qs
