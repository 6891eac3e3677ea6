#include "actions/action.h"

#include "actions/action_run.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace qs {

std::vector<JobId> ActionReport::skippedFor(std::string_view reason) const {
    std::vector<JobId> ids;
    for (const Skip& skip : skipped) {
        if (skip.reason == reason) {
            ids.push_back(skip.id);
        }
    }
    return ids;
}

std::vector<std::string> ActionReport::skipSummary(std::size_t mostNamed) const {
    std::map<std::string_view, std::pair<std::size_t, std::vector<std::string>>> counts;
    for (const Skip& skip : skipped) {
        if (auto& [count, named] = counts[skip.reason]; count++ < mostNamed) {
            named.push_back(skip.name.empty() ? cat('#', skip.id) : shortened(skip.name, 120));
        }
    }
    std::vector<std::string> lines;
    lines.reserve(counts.size());
    for (const auto& [reason, rows] : counts) {
        const auto& [count, named] = rows;
        lines.push_back(cat(words::number(static_cast<std::int64_t>(count)), " skipped: ", reason,
                            named.empty() ? "" : cat(" (", join(named, ", "), count > named.size() ? ", …)" : ")")));
    }
    return lines;
}

std::string Wording::object(std::int64_t count) const {
    return noun.empty() ? tail : words::count(count, noun, plural) + tail;
}

void Action::narrowTo(const ActionReport& preview) {
    previewed = true;
    std::set<std::pair<JobId, std::string_view>> left;
    for (const ActionReport::Skip& skip : preview.skipped) {
        left.emplace(skip.id, skip.name);
    }
    std::erase_if(ids, [&](JobId id) { return left.contains({id, ""}); });
    std::erase_if(names, [&](const std::string& subject) { return left.contains({0, subject}); });
}

ActionReport preview(const Action& action, Workspace& workspace, const OnProgress& progress) {
    ActionRun run(action, workspace, progress);
    action.work(run);
    return std::move(run.report);
}

ActionReport perform(const Action& action, Workspace& workspace, const History& history, const OnProgress& progress) {
    ActionRun run(action, workspace, progress);
    run.history = &history;
    HistoryEntry entry{
        .action = action.name,
        .summary = cat(action.wording.doing, ' ', action.wording.object(static_cast<std::int64_t>(action.size()))),
        .saved = action.undoable,
        .noun = action.wording.noun,
        .plural = action.wording.plural};
    try {
        run.log = history.begin(entry);
    } catch (const Error& error) {
        if (action.undoable) {
            throw Error(cat("Nothing was changed, because it could not be undone. ", error.what()), error.advice());
        }
        run.report.warnings.push_back(cat("This is not in the history. ", error.what()));
    }
    std::exception_ptr failure;
    try {
        action.work(run);
    } catch (const Error& error) {
        failure = std::current_exception();
        run.report.interruption = error.withAdvice();
    }
    ActionReport& report = run.report;
    entry.summary = cat(action.wording.did, ' ', action.wording.object(report.done));
    entry.detail = run.classSummary();
    entry.done = report.done;
    entry.skipped = std::ssize(report.skipped);
    entry.state = report.interruption.empty() ? HistoryEntry::State::Done : HistoryEntry::State::Interrupted;
    entry.saved = action.undoable && run.log->size() > 0;
    report.undoId = entry.saved && report.done > 0 ? entry.id : "";
    try {
        if (run.log) {
            report.done == 0 && run.log->size() == 0 ? history.drop(entry) : history.end(entry, *run.log);
        }
    } catch (const Error& error) {
        report.warnings.push_back(error.withAdvice());
    }
    if (failure && report.done == 0) {
        std::rethrow_exception(failure);
    }
    return std::move(report);
}

} // namespace qs
