#include "queue/job_json.h"

#include "base/text.h"
#include "payload/arguments.h"
#include "payload/shapes.h"
#include "queue/inspection.h"

namespace qs {
namespace {

using php::JsonWriter;

/// Adds what is known about the rows of the model at that position.
using ModelWriter = std::function<void(JsonWriter&, const ModelReference&, std::size_t)>;

void writeModels(JsonWriter& json, const Payload& payload, const ModelWriter& addToModel) {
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
        if (addToModel) {
            addToModel(json, model, index++);
        }
        json.endObject();
    }
    json.endList();
}

void writeIdentity(JsonWriter& json, const Payload& payload, const ModelWriter& addToModel) {
    json.key("name").stringOrNull(payload.displayName()).key("class").stringOrNull(payload.commandClass());
    json.key("batch_id").stringOrNull(payload.batchId());
    writeModels(json.key("models"), payload, addToModel);
    const auto chain = chainNamesOf(payload);
    chain ? json.key("chain").strings(*chain) : json.key("chain").null();
    json.key("encrypted").boolean(payload.encrypted).key("problem").stringOrNull(payload.problem);
}

void writeRow(JsonWriter& json, const DecodedJob& job, const Payload& payload, const ModelWriter& addToModel) {
    const Job& row = job.row();
    json.key("id").integer(row.id).key("uuid").stringOrNull(job.uuid()).key("queue").string(row.queue);
    writeIdentity(json, payload, addToModel);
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

void writeLimits(JsonWriter& json, const Payload& payload) {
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
    json.endList();
}

void writeInsides(JsonWriter& json, const Inspection& inspection) {
    const Recovered& recovered = inspection.recovered;
    const php::Value& data = recovered.data();
    writePlainJson(json.key("data"), recovered.payload.command ? argumentsOf(data) : data, data);
    writePlainJson(json.key("context"), inspection.context, inspection.context);
    json.key("wraps").stringOrNull(wrapperKind(data)).key("closures").beginList();
    for (const auto& [path, closure] : inspection.closures) {
        json.beginObject().key("path").string(path).key("code").string((*closure)["code"].text);
        writePlainJson(json.key("use"), (*closure)["use"], *closure);
        json.key("scope").stringOrNull((*closure)["scope"].text).endObject();
    }
    json.endList().key("links").beginList();
    for (const ChainLink& link : inspection.chain) {
        json.beginObject().key("name").string(realNameOf(link.command)).key("in_batch").boolean(link.inBatch);
        writePlainJson(json.key("data"), argumentsOf(link.command), link.command);
        json.endObject();
    }
    json.endList().key("repairs").strings(recovered.repairs).key("damage");
    if (recovered.damage) {
        json.beginObject().key("in").string(recovered.damageIsInCommand ? "command" : "payload");
        json.key("offset").integer(static_cast<std::int64_t>(recovered.damage->offset));
        json.key("cause").string(recovered.damage->cause).endObject();
    } else {
        json.null();
    }
    // The bytes cannot be masked.
    if (recovered.payload.encrypted && !recovered.commandBytes.empty() && !inspection.masked) {
        json.key("command_base64").stringOrNull(toBase64(recovered.commandBytes));
    }
}

void writeFetched(JsonWriter& json, const FetchedModel& model) {
    json.key("status")
        .string(nameOf(model.presence))
        .key("table")
        .stringOrNull(model.place.table)
        .key("key")
        .string(model.place.key);
    json.key("guessed")
        .boolean(model.guessed)
        .key("missing_ids")
        .strings(model.missingIds)
        .key("remark")
        .string(model.remark);
    const bool several = model.reference.id.isArray();
    several ? json.key("rows").beginList() : json.key("row");
    for (const php::Entry& row : model.rows.entries) {
        writePlainJson(json, row.value, row.value);
    }
    if (several || model.rows.entries.empty()) {
        several ? json.endList() : json.null();
    }
}

std::string detailJson(const DecodedJob* job, const Inspection& inspection, std::span<const Note> notes,
                       const ModelWriter& addToModel) {
    const Payload& payload = inspection.payload();
    JsonWriter json;
    json.beginObject();
    if (job) {
        writeRow(json, *job, payload, addToModel);
    } else if (!inspection.recovered.bare) {
        writeIdentity(json.key("uuid").stringOrNull(payload.uuid()), payload, addToModel);
    }
    if (job || !inspection.recovered.bare) {
        writeLimits(json, payload);
    }
    writeInsides(json, inspection);
    if (job && !job->row().labels.empty()) {
        json.key("labels").beginObject();
        for (const auto& [name, value] : job->row().labels) {
            json.key(name).string(value);
        }
        json.endObject();
    }
    json.key("notes").beginList();
    for (const Note& note : notes) {
        json.beginObject().key("code").string(note.code).key("message").string(note.message()).endObject();
    }
    json.endList();
    if (job && job->row().failure) {
        json.key("trace").string(job->row().failure->exception);
    }
    return json.endObject().take();
}

} // namespace

std::string jobJson(const DecodedJob& job) {
    JsonWriter json;
    writeRow(json.beginObject(), job, job.payload(), {});
    return json.endObject().take();
}

std::string jobDetailJson(const DecodedJob& job, std::span<const php::Value> modelRows) {
    // Handler programs run on this, so it has only what was read strictly.
    Recovered strict{.payload = job.payload(), .bytes = job.row().payload};
    const Inspection inspection(std::move(strict), {}, Secrets::Shown);
    return detailJson(
        &job, inspection, inspection.notes, [&](JsonWriter& json, const ModelReference& model, std::size_t index) {
            if (index < modelRows.size()) {
                writePlainJson(json.key(model.id.isArray() ? "rows" : "row"), modelRows[index], modelRows[index]);
            }
        });
}

std::string inspectionJson(const DecodedJob* job, const Inspection& inspection, std::span<const Note> notes,
                           std::span<const FetchedModel> models) {
    return detailJson(
        job, inspection, notes, [&](JsonWriter& json, const ModelReference& model, std::size_t /*index*/) {
            const auto fetched =
                std::ranges::find(models, model.path, [](const FetchedModel& one) { return one.reference.path; });
            if (fetched != models.end() && !fetched->remark.empty()) {
                writeFetched(json, *fetched);
            }
        });
}

} // namespace qs
