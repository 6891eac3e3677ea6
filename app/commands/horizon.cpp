#include "app/commands/backends.h"

#include "app/commands/list_output.h"
#include "base/text.h"
#include "base/words.h"
#include "monitor/horizon_jobs.h"
#include "payload/arguments.h"
#include "php/json.h"

namespace qs {
namespace {

std::string supervisorJson(const Horizon::Supervisor& supervisor) {
    php::JsonWriter json;
    json.beginObject().key("name").string(supervisor.name).key("status").string(supervisor.status);
    json.key("pid")
        .integer(supervisor.processId)
        .key("balance")
        .stringOrNull(supervisor.balance)
        .key("processes")
        .beginObject();
    std::ranges::for_each(supervisor.processes, [&](const auto& pool) { json.key(pool.first).integer(pool.second); });
    return json.endObject().endObject().take();
}

std::string headlineOfRecord(const DecodedJob& job) {
    return job.exceptions().empty() ? "" : job.exceptions().front().headline();
}

std::string horizonRecordJson(const Horizon::Record& record, const DecodedJob& job) {
    php::JsonWriter json;
    json.beginObject().key("uuid").string(record.uuid).key("name").string(job.payload().displayName());
    json.key("connection")
        .string(record.connection)
        .key("queue")
        .string(job.row().queue)
        .key("ended_at")
        .integer(record.endedAt);
    record.took ? json.key("seconds").real(toSeconds(*record.took)) : json.key("seconds").null();
    return json.key("exception").stringOrNull(headlineOfRecord(job)).endObject().take();
}

int listSupervisors(const Invocation& invocation, Workspace& workspace) {
    ListOutput output(invocation, {{"SUPERVISOR"}, {"STATUS"}, {"PID", true}, {"BALANCE"}, {"PROCESSES"}});
    for (const Horizon::Supervisor& supervisor : requireHorizon(workspace).supervisors()) {
        const auto fields = [&]() -> std::vector<terminal::Table::Field> {
            return {{supervisor.name},
                    {supervisor.status},
                    {cat(supervisor.processId)},
                    {supervisor.balance},
                    {processesText(supervisor)}};
        };
        output.add([&] { return supervisorJson(supervisor); }, fields);
    }
    return output.finish("supervisors");
}

int runHorizon(const Invocation& invocation) {
    const std::string list = invocation.arguments().size() > 1 ? invocation.arguments().at(1) : "supervisors";
    if (list != "supervisors" && list != "completed" && list != "failed") {
        throw UsageError(cat(R"(Expected "supervisors", "completed" or "failed", not ")", list, "\"."));
    }
    const Filter filter = invocation.filter(Filter::Rows::Jobs);
    if (list == "supervisors" && !filter.isEmpty()) {
        throw UsageError("--filter applies to the completed and the failed jobs.");
    }
    const auto workspace = invocation.openSource().source.open(Access::Read);
    if (list == "supervisors") {
        return listSupervisors(invocation, *workspace);
    }
    const bool failed = list == "failed";
    ListOutput output(invocation, {{"QUEUE", false, 24},
                                   {"ENDED", true},
                                   {"TOOK", true},
                                   {"JOB", false, 32},
                                   {"ARGUMENTS", false, failed ? 36 : 70},
                                   {failed ? "EXCEPTION" : "", false, 90}});
    const auto print = [&](const Horizon::Record& record, const DecodedJob& job) {
        const auto fields = [&]() -> std::vector<terminal::Table::Field> {
            return {{job.row().queue},
                    {words::relative(record.endedAt, job.now()), Tone::Muted},
                    {record.took ? words::elapsed(*record.took) : "-"},
                    {shortNameOf(job.payload())},
                    {summarizeArguments(job.payload())},
                    {headlineOfRecord(job), Tone::Bad}};
        };
        return output.add([&] { return horizonRecordJson(record, job); }, fields);
    };
    forEachHorizonJob(*workspace, failed ? Horizon::List::Failed : Horizon::List::Completed, filter, print);
    return output.finish(list + " jobs");
}

} // namespace

Command horizonCommand() {
    Command command =
        listCommand("horizon", "List Horizon's supervisors, or its completed or failed jobs.", runHorizon);
    command.usage = "SOURCE [supervisors|completed|failed] [--filter QUERY] [--limit N]";
    command.mostArguments = 2;
    return command;
}

} // namespace qs
