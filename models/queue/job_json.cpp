#include "queue/job_json.h"

#include "payload/arguments.h"
#include "payload/command.h"

namespace qs {
namespace {

using php::JsonWriter;

void writeModels(JsonWriter& json, const Payload& payload, std::span<const php::Value> modelRows) {
    if (!payload.isReadable()) {
        json.null();
        return;
    }
    json.beginList();
    std::size_t index = 0;
    for (const ModelReference& model : modelsOf(payload.data())) {
        json.beginObject().key("path").string(model.path).key("class").stringOrNull(model.className).key("id");
        writePlainJson(json, model.id, payload.data());
        json.key("relations").strings(model.relations).key("connection").stringOrNull(model.connection);
        if (index < modelRows.size()) {
            const php::Value& rows = modelRows[index++];
            writePlainJson(json.key(model.id.isArray() ? "rows" : "row"), rows, rows);
        }
        json.endObject();
    }
    json.endList();
}

void writeIdentity(JsonWriter& json, const Payload& payload, std::span<const php::Value> modelRows) {
    json.key("name").stringOrNull(payload.displayName()).key("class").stringOrNull(payload.commandClass());
    json.key("batch_id").stringOrNull(payload.batchId());
    writeModels(json.key("models"), payload, modelRows);
    const auto chain = chainNamesOf(payload);
    chain ? json.key("chain").strings(*chain) : json.key("chain").null();
    json.key("encrypted").boolean(payload.encrypted).key("problem").stringOrNull(payload.problem);
}

void writeRow(JsonWriter& json, const DecodedJob& job, std::span<const php::Value> modelRows) {
    const Job& row = job.row();
    json.key("id").integer(row.id).key("uuid").stringOrNull(job.uuid()).key("queue").string(row.queue);
    writeIdentity(json, job.payload(), modelRows);
    if (!row.failure) {
        json.key("state").string(nameOf(job.state())).key("attempts").integer(row.attempts);
        json.key("available_at").integer(row.availableAt).key("reserved_at").integer(row.reservedAt);
        json.key("created_at").integer(row.createdAt);
        return;
    }
    json.key("connection").string(row.failure->connection).key("failed_at").integer(row.failure->failedAt);
    json.key("exceptions").beginList();
    for (const Exception& exception : job.exceptions()) {
        json.beginObject().key("class").stringOrNull(exception.className).key("message").string(exception.message);
        json.key("file").stringOrNull(exception.file).key("line");
        (exception.file.empty() ? json.null() : json.integer(exception.line)).endObject();
    }
    json.endList();
}

void writeContents(JsonWriter& json, const Payload& payload) {
    const JobOptions options = readJobOptions(payload.envelope, "maxTries");
    json.key("handler").stringOrNull(payload.handlerName());
    json.key("max_tries").integer(options.tries).key("max_exceptions").integer(options.maxExceptions);
    json.key("timeout")
        .integer(options.timeout)
        .key("retry_until")
        .integer(options.retryUntil)
        .key("backoff")
        .beginList();
    for (const Seconds step : options.backoff) {
        json.integer(step);
    }
    writePlainJson(json.endList().key("data"), payload.command ? argumentsOf(*payload.command) : payload.data(),
                   payload.data());
    json.key("notes").beginList();
    if (!payload.isReadable()) {
        json.beginObject().key("code").string("unreadable-payload").key("message").string(payload.problem).endObject();
    }
    json.endList();
}

} // namespace

std::string jobJson(const DecodedJob& job) {
    JsonWriter json;
    writeRow(json.beginObject(), job, {});
    return json.endObject().take();
}

std::string jobDetailJson(const DecodedJob& job, std::span<const php::Value> modelRows) {
    JsonWriter json;
    writeRow(json.beginObject(), job, modelRows);
    writeContents(json, job.payload());
    if (job.row().failure) {
        json.key("trace").string(job.row().failure->exception);
    }
    return json.endObject().take();
}

std::string payloadJson(const Payload& payload) {
    JsonWriter json;
    writeIdentity(json.beginObject().key("uuid").stringOrNull(payload.uuid()), payload, {});
    writeContents(json, payload);
    return json.endObject().take();
}

} // namespace qs
