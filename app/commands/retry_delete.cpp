#include "app/command.h"

#include "actions/deletion.h"
#include "actions/retry.h"
#include "app/terminal.h"
#include "base/text.h"
#include "base/words.h"
#include "monitor/listing.h"
#include "php/json.h"

#include <algorithm>

namespace qs {
namespace {

/// A retry or a delete, from choosing its rows to its report.
struct BulkCommand {
    const Invocation& invocation;
    JobKind kind;
    /// Where the ids start among the arguments.
    std::size_t firstId;
    std::string verb;
    std::string pastTense;
    std::function<BulkReport(Workspace&, std::span<const JobId>, const BulkRun&)> act;

    int run() const {
        const std::vector<std::string> arguments = invocation.arguments();
        const std::span names = std::span(arguments).subspan(firstId);
        const Filter filter = invocation.filter(Filter::Rows::Jobs);
        if ((names.empty() ? 0 : 1) + (invocation.has("filter") ? 1 : 0) + (invocation.has("all") ? 1 : 0) != 1) {
            throw UsageError("Give ids, or --filter, or --all.");
        }
        if (invocation.has("filter") && filter.isEmpty()) {
            throw UsageError("The filter is empty.", "Use --all to mean every row.");
        }
        const bool dryRun = invocation.has("dry-run");
        const auto workspace = invocation.openSource().source.open(dryRun ? Access::Read : Access::Write);
        workspace->requireList(kind);
        bool allFound = true;
        std::vector<JobId> ids = names.empty() ? listIds(*workspace, {.kind = kind, .filter = filter})
                                               : resolve(*workspace, names, allFound);
        if (ids.empty() && !allFound) {
            return 1;
        }
        if (names.empty() && !ids.empty() && !dryRun && !invocation.has("yes") && !confirmed(*workspace, ids)) {
            terminal::note("Nothing was changed.");
            return 1;
        }
        const auto showProgress = [&](std::size_t done) {
            terminal::showProgress(
                cat(words::number(static_cast<std::int64_t>(done)), " of ", words::number(std::ssize(ids))));
            return true;
        };
        const BulkReport report = act(*workspace, ids, {.dryRun = dryRun, .progress = showProgress});
        terminal::showProgress("");
        print(report, dryRun);
        return allFound && report.skipped.empty() && report.interruption.empty() ? 0 : 1;
    }

    std::vector<JobId> resolve(Workspace& workspace, std::span<const std::string> names, bool& allFound) const {
        std::vector<JobId> ids;
        for (const std::string& name : names) {
            try {
                std::ranges::copy(idsNamed(workspace, kind, name), std::back_inserter(ids));
            } catch (const StoreError&) {
                throw;
            } catch (const Error& error) {
                terminal::complain(error.what());
                allFound = false;
            }
        }
        std::ranges::sort(ids);
        ids.erase(std::ranges::unique(ids).begin(), ids.end());
        return ids;
    }

    /// Drops from `ids` what the question leaves out.
    bool confirmed(Workspace& workspace, std::vector<JobId>& ids) const {
        const std::string what = words::count(std::ssize(ids), nounOf(kind));
        if (!terminal::canAsk()) {
            throw UsageError(cat("This would ", verb, ' ', what, '.'),
                             "Add --yes to go ahead, or --dry-run to look first.");
        }
        const BulkReport preview = act(workspace, ids, {.dryRun = true});
        std::ranges::for_each(preview.warnings, terminal::note);
        std::ranges::for_each(preview.skipSummary(), terminal::note);
        ids = preview.withoutSkipped(std::move(ids));
        return terminal::confirm(cat("Really ", verb, ' ', words::count(std::ssize(ids), nounOf(kind)), '?'));
    }

    void print(const BulkReport& report, bool dryRun) const {
        if (!invocation.wantsJson()) {
            terminal::print(
                cat(dryRun ? "Would " + verb : pastTense, ' ', words::count(report.done, nounOf(kind)), '.'));
            std::ranges::for_each(report.warnings, terminal::note);
            std::ranges::for_each(report.skipSummary(), terminal::note);
        } else {
            php::JsonWriter json;
            json.beginObject()
                .key("action")
                .string(verb)
                .key("dry_run")
                .boolean(dryRun)
                .key("done")
                .integer(report.done)
                .key("skipped")
                .beginList();
            for (const BulkReport::Skip& skip : report.skipped) {
                json.beginObject().key("id").integer(skip.id).key("reason").string(skip.reason).endObject();
            }
            terminal::print(json.endList().key("warnings").strings(report.warnings).endObject().take());
        }
        if (!report.skippedFor(deadlineUnknownReason).empty()) {
            terminal::note("--retry-for SECONDS gives such jobs a new deadline.");
        }
        if (!report.interruption.empty()) {
            terminal::complain(report.interruption);
        }
    }
};

QList<QCommandLineOption> bulkOptions() {
    return {{"filter", "Every job that matches.", "QUERY"},
            {"all", "Every job."},
            {"dry-run", "Say what would happen, and change nothing."},
            {"yes", "Do not ask before --filter or --all."}};
}

} // namespace

Command retryCommand() {
    const auto run = [](const Invocation& invocation) {
        const auto retry = [retryFor = invocation.number("retry-for", 1)](
                               Workspace& workspace, std::span<const JobId> ids, const BulkRun& how) {
            return retryFailures(workspace, ids, retryFor, how);
        };
        return BulkCommand{invocation, JobKind::Failed, 1, "retry", "Retried", retry}.run();
    };
    return {.name = "retry",
            .usage = "SOURCE ID... | --filter QUERY | --all [--dry-run] [--yes]",
            .summary = "Put failed jobs back on their queues.",
            .leastArguments = 1,
            .mostArguments = anyNumber,
            .options = bulkOptions() << QCommandLineOption(
                           "retry-for", "The new deadline of jobs whose retryUntil has passed.", "SECONDS"),
            .run = run};
}

Command deleteCommand() {
    const auto run = [](const Invocation& invocation) {
        const JobKind kind = invocation.jobKind(1);
        const auto remove = [kind](Workspace& workspace, std::span<const JobId> ids, const BulkRun& how) {
            return deleteJobs(workspace, kind, ids, how);
        };
        return BulkCommand{invocation, kind, 2, "delete", "Deleted", remove}.run();
    };
    return {.name = "delete",
            .usage = "SOURCE job|failed ID... | --filter QUERY | --all [--dry-run] [--yes]",
            .summary = "Delete waiting or failed jobs for good.",
            .leastArguments = 2,
            .mostArguments = anyNumber,
            .options = bulkOptions(),
            .run = run};
}

} // namespace qs
