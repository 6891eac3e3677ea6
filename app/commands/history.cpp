#include "actions/undo.h"
#include "app/commands/action_command.h"
#include "app/commands/list_output.h"
#include "base/text.h"
#include "base/words.h"
#include "php/json.h"

namespace qs {
namespace {

std::string historyJson(const HistoryEntry& entry) {
    php::JsonWriter json;
    json.beginObject().key("id").string(entry.id).key("at").integer(entry.at).key("action").string(entry.action);
    json.key("summary")
        .string(entry.summary)
        .key("jobs")
        .stringOrNull(entry.detail)
        .key("done")
        .integer(entry.done)
        .key("skipped")
        .integer(entry.skipped);
    return json.key("state").string(nameOf(entry.state)).key("undoable").boolean(entry.isUndoable()).endObject().take();
}

int emptyHistory(const Invocation& invocation) {
    const History history(invocation.openSource().source);
    if (!invocation.has("yes") && !terminal::canAsk()) {
        throw UsageError("After this, nothing that was deleted can be brought back.", "Add --yes to go ahead.");
    }
    if (!invocation.has("yes") && !terminal::confirm("Empty the history, so that nothing in it can be undone?")) {
        return 1;
    }
    const std::int64_t removed = history.empty();
    terminal::print(invocation.wantsJson()
                        ? php::JsonWriter().beginObject().key("removed").integer(removed).endObject().take()
                        : cat("Removed ", words::count(removed, "entry", "entries"), '.'));
    return 0;
}

int runHistory(const Invocation& invocation) {
    if (invocation.has("empty")) {
        if (invocation.has("filter") || invocation.has("limit")) {
            throw UsageError("--empty takes the whole history, so it goes with no --filter or --limit.");
        }
        return emptyHistory(invocation);
    }
    const Filter filter = invocation.filter(Filter::Rows::Text);
    ListOutput output(invocation,
                      {{"ID", true}, {"WHEN", true}, {"STATE"}, {"ACTION", false, 60}, {"JOBS", false, 50}});
    for (const HistoryEntry& entry : History(invocation.openSource().source).entries(anyNumber)) {
        if (filter.matchesText(entry.searchText())) {
            output.add([&] { return historyJson(entry); },
                       [&]() -> std::vector<terminal::Table::Field> {
                           return {{entry.id, Tone::Muted},
                                   {words::relative(entry.at, systemTime()), Tone::Muted},
                                   {entry.stateText()},
                                   {entry.summary},
                                   {entry.detail}};
                       });
        }
    }
    return output.finish(cat("actions in the last ", History::keptDays, " days"));
}

int runUndo(const Invocation& invocation) {
    ActionCommand command(invocation, 1, {});
    const HistoryEntry entry = command.history().entryToUndo(command.named().empty() ? "" : command.named().front());
    Action action = undoAction(command.history(), entry, invocation.has("doubtful"));
    if (!invocation.wantsJson()) {
        terminal::note(action.explanation);
    }
    return command.run(std::move(action), ActionCommand::Asks::Never);
}

} // namespace

std::vector<Command> historyCommands() {
    Command history =
        listCommand("history", "List what was done to a source from this machine, newest first.", runHistory);
    history.options << QCommandLineOption("empty", "Forget it all, with the rows saved for undo.")
                    << QCommandLineOption("yes", "Do not ask first.");
    Command undo =
        actionCommand("undo", "SOURCE [ID]", "Undo the last action that can be undone, or that entry of the history.",
                      false, {{"doubtful", "Also restore jobs that may have run instead of being deleted."}}, runUndo);
    undo.mostArguments = 2;
    return {std::move(history), std::move(undo)};
}

} // namespace qs
