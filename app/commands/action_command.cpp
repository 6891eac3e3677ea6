#include "app/commands/action_command.h"

#include "actions/interrupted.h"
#include "actions/retry.h"
#include "actions/undo.h"
#include "app/terminal.h"
#include "base/duration.h"
#include "base/text.h"
#include "base/words.h"
#include "monitor/listing.h"
#include "php/json.h"

#include <algorithm>
#include <csignal>

namespace qs {
namespace {

volatile std::sig_atomic_t cancelRequested = 0;

/// The first Ctrl+C ends the action after its current transaction, and the second kills it.
void cancelOnInterrupt() {
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int received) {
            cancelRequested = 1;
            std::signal(received, SIG_DFL);
        });
    }
}

Filter checkedChoice(const Invocation& invocation, bool hasNames, std::optional<Filter::Rows> rows) {
    if (!rows) {
        return {};
    }
    Filter filter = invocation.filter(*rows);
    if ((hasNames ? 1 : 0) + (invocation.has("filter") ? 1 : 0) + (invocation.has("all") ? 1 : 0) != 1) {
        throw UsageError("Give ids, or --filter, or --all.");
    }
    if (invocation.has("filter") && filter.isEmpty()) {
        throw UsageError("The filter is empty.", "Use --all to mean every row.");
    }
    return filter;
}

std::vector<std::string> argumentsFrom(const Invocation& invocation, std::size_t first) {
    std::vector<std::string> arguments = invocation.arguments();
    arguments.erase(arguments.begin(),
                    arguments.begin() + static_cast<std::ptrdiff_t>(std::min(first, arguments.size())));
    return arguments;
}

} // namespace

ActionCommand::ActionCommand(const Invocation& invocation, std::size_t firstSubject, std::optional<Filter::Rows> rows)
    : m_invocation(invocation),
      m_named(argumentsFrom(invocation, firstSubject)),
      m_filter(checkedChoice(invocation, !m_named.empty(), rows)),
      m_opened(invocation.openSource()),
      m_workspace(m_opened.source.open(invocation.has("dry-run") ? Access::Read : Access::Write)),
      m_history(m_opened.source) {
    if (!invocation.has("dry-run")) {
        std::ranges::for_each(finishInterrupted(*m_workspace, m_history), terminal::note);
    }
}

std::vector<JobId> ActionCommand::chooseJobs(JobKind kind) {
    m_workspace->requireList(kind);
    if (m_named.empty()) {
        if (kind == JobKind::Waiting && m_opened.source.hasQueueControls) {
            terminal::note(m_opened.source.settings.unseenJobs);
        }
        terminal::Progress progress;
        return listIds(*m_workspace,
                       {.kind = kind, .filter = m_filter, .progress = progress.reporter("Choosing the jobs")});
    }
    std::vector<JobId> ids;
    for (const std::string& name : m_named) {
        try {
            std::ranges::copy(idsNamed(*m_workspace, kind, name), std::back_inserter(ids));
        } catch (const StoreError&) {
            throw;
        } catch (const Error& error) {
            complainOfMissing(error.what());
        }
    }
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    return ids;
}

void ActionCommand::complainOfMissing(const std::string& message) {
    terminal::complain(message);
    m_allFound = false;
}

int ActionCommand::run(Action action, Asks asks) {
    const bool dryRun = m_invocation.has("dry-run");
    if (action.size() == 0 && !m_allFound) {
        return 1;
    }
    if (asks == Asks::UnlessNamed && m_named.empty() && action.size() > 0 && !dryRun && !m_invocation.has("yes") &&
        !isConfirmed(action)) {
        terminal::note("Nothing was changed.");
        return 1;
    }
    terminal::Progress progress;
    const auto showProgress = [&](std::size_t done) {
        const std::string count = words::number(static_cast<std::int64_t>(done));
        if (const auto total = static_cast<std::int64_t>(action.size()); total > 0) {
            progress.show(cat(count, " of ", action.wording.object(total)),
                          static_cast<double>(done) / static_cast<double>(total));
        } else {
            progress.show(count);
        }
        return cancelRequested == 0;
    };
    cancelOnInterrupt();
    const ActionReport report =
        dryRun ? preview(action, *m_workspace, showProgress) : perform(action, *m_workspace, m_history, showProgress);
    print(action, report);
    return m_allFound && report.skipped.empty() && report.interruption.empty() ? 0 : 1;
}

/// Drops from the action what the question leaves out.
bool ActionCommand::isConfirmed(Action& action) {
    const auto phrase = [&] {
        return cat(action.wording.verb, ' ', action.wording.object(static_cast<std::int64_t>(action.size())));
    };
    if (!terminal::canAsk()) {
        throw UsageError(cat("This would ", phrase(), '.'), "Add --yes to go ahead, or --dry-run to look first.");
    }
    const ActionReport foreseen = preview(action, *m_workspace);
    std::ranges::for_each(foreseen.warnings, terminal::note);
    std::ranges::for_each(foreseen.skipSummary(), terminal::note);
    action.narrowTo(foreseen);
    return terminal::confirm(cat("Really ", phrase(), '?'));
}

void ActionCommand::print(const Action& action, const ActionReport& report) const {
    const bool dryRun = m_invocation.has("dry-run");
    if (!m_invocation.wantsJson()) {
        terminal::print(printable(cat(dryRun ? "Would " + action.wording.verb : action.wording.did, ' ',
                                      action.wording.object(report.done), '.')));
        std::ranges::for_each(action.previewed ? std::vector<std::string>() : report.warnings, terminal::note);
        if (!report.undoId.empty() && terminal::canAsk()) {
            terminal::note("`queuescope undo` takes this back.");
        }
        std::ranges::for_each(report.skipSummary(m_named.empty() && !dryRun ? 10 : 50), terminal::note);
    } else {
        php::JsonWriter json;
        json.beginObject()
            .key("action")
            .string(action.name)
            .key("dry_run")
            .boolean(dryRun)
            .key("done")
            .integer(report.done)
            .key("skipped")
            .beginList();
        for (const ActionReport::Skip& skip : report.skipped) {
            json.beginObject().key("id");
            (skip.name.empty() ? json.integer(skip.id) : json.string(skip.name))
                .key("reason")
                .string(skip.reason)
                .endObject();
        }
        terminal::print(json.endList()
                            .key("warnings")
                            .strings(report.warnings)
                            .key("undo")
                            .stringOrNull(report.undoId)
                            .endObject()
                            .take());
    }
    if (!report.skippedFor(deadlineUnknownReason).empty()) {
        terminal::note("--retry-for SECONDS gives such jobs a new deadline.");
    }
    if (!report.skippedFor(doubtfulReason).empty()) {
        terminal::note("To restore them all the same, run undo with the entry's id and --doubtful.");
    }
    if (!report.interruption.empty()) {
        terminal::complain(report.interruption);
    }
}

Command actionCommand(std::string name, std::string usage, std::string summary, bool chooses,
                      QList<QCommandLineOption> options, std::function<int(const Invocation&)> run) {
    if (chooses) {
        options << QCommandLineOption("filter", "Every row that matches.", "QUERY")
                << QCommandLineOption("all", "Every row.");
        usage += " ID... | --filter QUERY | --all";
    }
    options << QCommandLineOption("dry-run", "Say what would happen, and change nothing.")
            << QCommandLineOption("yes", "Do not ask first.");
    return {.name = std::move(name),
            .usage = usage + " [--dry-run] [--yes]",
            .summary = std::move(summary),
            .leastArguments = 1,
            .mostArguments = anyNumber,
            .options = std::move(options),
            .run = std::move(run)};
}

std::optional<Seconds> durationOption(const Invocation& invocation, const char* option) {
    const auto text = invocation.text(option);
    const auto seconds = text ? parseDuration(*text) : std::nullopt;
    if (text && !seconds) {
        throw UsageError(cat("--", option, " must be a length of time up to ten years, not \"", *text, "\"."),
                         "Write 90s, 15m, 2h or 7d.");
    }
    return seconds;
}

} // namespace qs
