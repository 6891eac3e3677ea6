#include "app/commands/list_output.h"

#include "base/text.h"
#include "base/words.h"
#include "monitor/diagnosis.h"
#include "php/json.h"

namespace qs {
namespace {

std::string batchJson(const Batch& batch, const std::string& explanation) {
    php::JsonWriter json;
    json.beginObject()
        .key("id")
        .string(batch.id)
        .key("name")
        .string(batch.name)
        .key("state")
        .string(nameOf(batch.state()));
    json.key("total").integer(batch.total).key("pending").integer(batch.pending).key("failed").integer(batch.failed);
    json.key("progress").integer(batch.progress()).key("cancelled").boolean(batch.cancelledAt.has_value());
    json.key("finished").boolean(batch.finishedAt.has_value()).key("failed_job_ids").strings(batch.failedUuids);
    json.key("explanation")
        .string(explanation)
        .key("created_at")
        .integer(batch.createdAt)
        .key("cancelled_at")
        .integer(batch.cancelledAt);
    return json.key("finished_at").integer(batch.finishedAt).endObject().take();
}

std::vector<terminal::Table::Field> batchFields(const Batch& batch, UnixTime now) {
    return {{batch.id, Tone::Muted},
            {batch.name},
            {std::string(nameOf(batch.state())), toneOf(batch.state())},
            {cat(batch.shownProgress(), '%')},
            {words::number(batch.doneJobs())},
            {words::number(batch.failedJobs()), batch.failedJobs() > 0 ? Tone::Bad : Tone::Muted},
            {words::number(batch.waitingJobs())},
            {words::relative(batch.createdAt, now), Tone::Muted}};
}

int runBatches(const Invocation& invocation) {
    const Filter filter = invocation.filter(Filter::Rows::Batches);
    ListOutput output(invocation, {{"ID"},
                                   {"NAME", false, 40},
                                   {"STATE"},
                                   {"PROGRESS", true},
                                   {"DONE", true},
                                   {"FAILED", true},
                                   {"WAITING", true},
                                   {"CREATED", true}});
    const auto workspace = invocation.openSource().source.open(Access::Read);
    const Diagnosis diagnosis = diagnose(*workspace, Diagnosis::Scope::Batches);
    for (const Batch& batch : diagnosis.matchingBatches(*workspace, filter)) {
        output.add([&] { return batchJson(batch, diagnosis.explain(batch)); },
                   [&] { return batchFields(batch, workspace->settings().now()); });
    }
    return output.finish(workspace->batches() ? "batches" : "batches: this database has no job_batches table");
}

} // namespace

Command batchesCommand() {
    return listCommand("batches", "List the batches and their progress, newest first.", runBatches);
}

} // namespace qs
