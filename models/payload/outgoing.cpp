#include "payload/outgoing.h"

#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "payload/payload.h"
#include "php/json.h"
#include "php/serialization.h"

#include <QUuid>

namespace qs {
namespace {

using php::Value;

constexpr std::string_view pendingChainClass = "Illuminate\\Foundation\\Bus\\PendingChain";

/// A link has no envelope until its turn comes, so its options travel as properties.
Value withOptionsInside(OutgoingJob job) {
    writeJobOptions(job.options, job.command);
    return std::move(job.command);
}

Value storedLink(const Value& command) {
    return Value::string(command.isArray() ? php::encodeJson(command["storableCallable"]) : php::serialize(command));
}

void fillIn(Value& command, std::string_view property, const Value& value) {
    if (command[property].toText() == "" && !value.isNull()) {
        command.set(property, value);
    }
}

Value stringOrNull(const std::string& text) {
    return text.empty() ? Value() : Value::string(text);
}

} // namespace

std::string randomUuid() {
    return QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString();
}

std::string orderedUuid() {
    // Laravel's leading 48 bits count hundred-thousandths of a second.
    using Ticks = std::chrono::duration<qint64, std::ratio<1, 100'000>>;
    const auto ticks = std::chrono::duration_cast<Ticks>(std::chrono::system_clock::now().time_since_epoch());
    const std::string time = QByteArray::number(ticks.count(), 16).rightJustified(12, '0').right(12).toStdString();
    return cat(time.substr(0, 8), '-', time.substr(8), randomUuid().substr(13));
}

std::string writePayload(const OutgoingJob& job, const EnvelopeFields& fields, const php::Keyring& keys) {
    std::string command = php::serialize(job.command);
    if (fields.encrypted) {
        command = keys.encrypt(php::serialize(Value::string(command)), job.encryptedLike);
    }
    if (!isUtf8(command)) {
        throw Error(cat(handlerNameOf(job.command), " holds bytes that are not UTF-8, which a payload cannot store."));
    }
    const JobOptions& options = fields.options;
    php::JsonWriter json(php::JsonWriter::Escapes::Slashes);
    json.beginObject().key("uuid").string(fields.uuid).key("displayName").string(handlerNameOf(job.command));
    json.key("job").string("Illuminate\\Queue\\CallQueuedHandler@call");
    json.key("maxTries").integer(options.tries).key("maxExceptions").integer(options.maxExceptions);
    json.key("failOnTimeout")
        .boolean(options.failOnTimeout == true)
        .key("backoff")
        .stringOrNull(backoffText(options.backoff));
    json.key("timeout").integer(options.timeout).key("retryUntil").integer(options.retryUntil);
    json.key("deleteWhenMissingModels").boolean(options.deleteWhenMissingModels == true);
    json.key("data").beginObject();
    json.key("commandName").string(job.command.isArray() ? "Illuminate\\Queue\\CallQueuedCallable" : job.command.text);
    json.key("command").string(command).key("batchId").stringOrNull(job.command["batchId"].stringOrEmpty()).endObject();
    std::string payload =
        json.key("createdAt").integer(fields.createdAt).key("delay").integer(fields.delay).endObject().take();
    if (payload.size() > maxInputBytes) {
        throw Error(cat("The payload would be larger than the limit of ", words::size(maxInputBytes), '.'));
    }
    return payload;
}

std::string retriedPayload(Value envelope, std::optional<UnixTime> renewedDeadline) {
    if (!envelope["attempts"].isNull()) {
        envelope.set("attempts", Value::integer(0));
    }
    if (renewedDeadline) {
        envelope.set("retryUntil", Value::integer(*renewedDeadline));
    }
    return php::encodeJson(envelope, php::JsonWriter::Escapes::SlashesAndUnicode);
}

Value modelIdentifier(const ModelReference& model) {
    Value relations = Value::array();
    for (const std::string& relation : model.relations) {
        relations.append(Value::string(relation));
    }
    Value identifier = Value::object(std::string(modelIdentifierClass));
    identifier.add("class", Value::string(model.className)).add("id", model.id).add("relations", std::move(relations));
    identifier.add("connection", stringOrNull(model.connection));
    return identifier;
}

OutgoingJob chainJobs(OutgoingJob head, std::vector<OutgoingJob> links, const std::string& queue,
                      Value catchCallbacks) {
    Value chained = Value::array();
    for (OutgoingJob& link : links) {
        chained.append(storedLink(withOptionsInside(std::move(link))));
    }
    head.command.set("chained", std::move(chained));
    fillIn(head.command, "queue", stringOrNull(queue));
    fillIn(head.command, "chainQueue", stringOrNull(queue));
    if (!catchCallbacks.entries.empty()) {
        head.command.set("chainCatchCallbacks", std::move(catchCallbacks));
    }
    return head;
}

std::optional<OutgoingJob> nextLink(const Value& command) {
    const std::vector<php::Entry>& chained = command["chained"].entries;
    if (chained.empty()) {
        return std::nullopt;
    }
    const Value& stored = chained.front().value;
    Value next = stored.isArray() ? maravelCommand(stored) : readCommand(stored.text);
    Value rest = Value::array();
    for (auto link = chained.begin() + 1; link != chained.end(); ++link) {
        rest.append(link->value);
    }
    next.set("chained", std::move(rest));
    fillIn(next, "connection", command["chainConnection"]);
    fillIn(next, "queue", command["chainQueue"]);
    for (const std::string_view inherited : {"chainConnection", "chainQueue", "chainCatchCallbacks"}) {
        next.set(inherited, command[inherited]);
    }
    if (next.isArray()) {
        // A stored triple has no place for the batch that counts it.
        fillIn(next, "batchId", command["batchId"]);
    }
    return OutgoingJob{.command = std::move(next)};
}

Value dispatchingCallback(OutgoingJob job) {
    if (job.command.isArray()) {
        return job.command["storableCallable"];
    }
    Value pending = Value::object(std::string(pendingChainClass));
    pending.add("job", withOptionsInside(std::move(job))).add("chain", Value::array());
    Value callback = Value::array();
    callback.append(std::move(pending)).append(Value::string("dispatch"));
    return callback;
}

std::optional<OutgoingJob> jobOfCallback(const Value& callback) {
    if (readTriple(callback)) {
        return OutgoingJob{.command = maravelCommand(callback)};
    }
    const Value& pending = callback["0"];
    if (!pending.isInstanceOf(pendingChainClass) || callback["1"].text != "dispatch" || !pending["job"].isObject()) {
        return std::nullopt;
    }
    std::vector<OutgoingJob> links;
    for (const php::Entry& link : pending["chain"].entries) {
        links.push_back({.command = link.value});
    }
    OutgoingJob job =
        chainJobs({.command = pending["job"]}, std::move(links), pending["queue"].text, pending["catchCallbacks"]);
    fillIn(job.command, "connection", pending["connection"]);
    fillIn(job.command, "chainConnection", pending["connection"]);
    fillIn(job.command, "delay", pending["delay"]);
    return job;
}

} // namespace qs
