#include "app/commands/list_output.h"

#include "base/text.h"
#include "base/words.h"
#include "monitor/listing.h"
#include "payload/arguments.h"
#include "queue/job_json.h"

namespace qs {
namespace {

std::vector<terminal::Table::Field> jobFields(const DecodedJob& job) {
    const Job& row = job.row();
    const auto time = stateTime(row);
    const terminal::Table::Field when{time ? words::relative(*time, job.now()) : "-", Tone::Muted};
    if (row.failure) {
        return {{cat(row.id)},
                {row.queue},
                when,
                {shortNameOf(job.payload())},
                {summarizeArguments(job.payload())},
                {job.exceptions().empty() ? "" : job.exceptions().front().headline(), Tone::Bad}};
    }
    return {{cat(row.id)},
            {row.queue},
            {std::string(nameOf(job.state())), toneOf(job.state())},
            {job.attemptsText()},
            when,
            {shortNameOf(job.payload())},
            {summarizeArguments(job.payload())}};
}

int listJobs(const Invocation& invocation, JobKind kind, std::vector<terminal::Table::Heading> headings) {
    const Filter filter = invocation.filter(Filter::Rows::Jobs);
    ListOutput output(invocation, std::move(headings));
    const ResolvedSource source = invocation.openSource().source;
    const auto workspace = source.open(Access::Read);
    if (kind == JobKind::Waiting && source.hasQueueControls) {
        terminal::note(source.settings.unseenJobs);
    }
    terminal::Progress progress;
    // It would be drawn over a pager.
    const auto searching = terminal::outputIsTerminal() ? progress.reporter("Searching") : nullptr;
    forEachMatch(*workspace, kind, filter, {.newestFirst = kind == JobKind::Failed, .progress = searching},
                 [&](const DecodedJob& job) {
                     return output.add([&] { return jobJson(job); }, [&] { return jobFields(job); });
                 });
    return output.finish(cat(nounOf(kind), workspace->list(kind) ? "s" : "s: this database has no table for them"));
}

} // namespace

Command jobsCommand() {
    return listCommand("jobs", "List the jobs on the queues, oldest first.", [](const Invocation& invocation) {
        return listJobs(invocation, JobKind::Waiting,
                        {{"ID", true},
                         {"QUEUE", false, 24},
                         {"STATE"},
                         {"TRIES", true},
                         {"WHEN", true},
                         {"JOB", false, 32},
                         {"ARGUMENTS", false, 70}});
    });
}

Command failedCommand() {
    return listCommand("failed", "List the failed jobs, newest first.", [](const Invocation& invocation) {
        return listJobs(invocation, JobKind::Failed,
                        {{"ID", true},
                         {"QUEUE", false, 24},
                         {"FAILED", true},
                         {"JOB", false, 32},
                         {"ARGUMENTS", false, 36},
                         {"EXCEPTION", false, 90}});
    });
}

} // namespace qs
