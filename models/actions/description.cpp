#include "actions/description.h"

#include "base/text.h"

#include <algorithm>

namespace qs {
namespace {

using php::Value;

class DescriptionReader {
public:
    DescriptionReader(bool strict, UnixTime now) : m_strict(strict), m_now(now) {}

    Outgoing read(const JsonForm& form) const {
        if (form["batch"].isSet()) {
            return readBatch(form);
        }
        if (form["chain"].isSet()) {
            return OutgoingChain{readChain(form)};
        }
        return readJob(form);
    }

private:
    static Value readModel(const JsonForm& form) {
        form.allowKeys({"$model", "id", "relations", "connection"});
        const JsonForm id = form["id"];
        for (const JsonForm& key : id.value().isArray() ? id.items() : std::vector{id}) {
            if (!key.value().isString() && key.value().type != php::Type::Int) {
                key.fail("must be the model's key, a whole number or text");
            }
        }
        return modelIdentifier({.className = form["$model"].className(),
                                .id = id.value(),
                                .relations = form["relations"].texts(),
                                .connection = form["connection"].textOr("")});
    }

    static void refuseModelsInside(const JsonForm& form) {
        for (const php::Entry& entry : form.value().entries) {
            if (entry.key == "$model") {
                form.fail("is a model inside an array or a callable's arguments, where Laravel would not restore it; "
                          "pass its id");
            }
            if (entry.value.isArray()) {
                refuseModelsInside(form[entry.key]);
            }
        }
    }

    /// "protected:name" and "private:name" reach properties that are not public.
    static std::string readPropertyKey(std::string_view key, std::string_view className) {
        for (const auto& [prefix, visibility] : {std::pair{std::string_view("protected:"), php::Visibility::Protected},
                                                 std::pair{std::string_view("private:"), php::Visibility::Private}}) {
            if (key.starts_with(prefix)) {
                return php::propertyKey(key.substr(prefix.size()), visibility, className);
            }
        }
        return std::string(key);
    }

    Value readObject(const JsonForm& form) const {
        Value command = Value::object(form["job"].className());
        if (m_strict) {
            form["job"].fail("would be a serialized object, which strict mode refuses; describe a callable");
        }
        for (const auto& [name, argument] : form["arguments"].members()) {
            constexpr std::string_view reserved =
                " job queue connection delay middleware chained chainQueue chainConnection chainCatchCallbacks "
                "failureCallbacks batchId debounceOwner uniqueLockOwner ";
            if (contains(reserved, cat(' ', name.substr(name.find(':') + 1), ' '))) {
                argument.fail("is a property that Laravel keeps for itself");
            }
            const bool isModel = argument["$model"].isSet();
            if (!isModel) {
                refuseModelsInside(argument);
            }
            command.add(readPropertyKey(name, command.text), isModel ? readModel(argument) : argument.value());
        }
        return command;
    }

    Value readCallable(const JsonForm& form) const {
        const JsonForm triple = form["callable"];
        if (!readTriple(triple.value())) {
            triple.fail("must be [class, method] or [class, method, {named arguments}]");
        }
        if (form["arguments"].isSet()) {
            form["arguments"].fail("belongs inside the callable, as its third item");
        }
        triple["2"].members();
        refuseModelsInside(triple["2"]);
        Value stored = Value::array();
        stored.append(Value::string(triple["0"].className())).append(Value::string(triple["1"].className()));
        stored.append(triple["2"].isSet() ? triple["2"].value() : Value::array());
        if (const std::string object = m_strict ? firstSerializedObject(stored) : ""; !object.empty()) {
            triple["2"].fail(cat("holds a serialized ", object, ", which strict mode refuses"));
        }
        return m_strict || form["maravel"].flag() == true ? maravelCommand(stored)
                                                          : containerCallCommand(*readTriple(stored));
    }

    OutgoingJob readJob(const JsonForm& form) const {
        form.allowKeys(JsonForm::withJobOptionKeys(
            {"job", "arguments", "callable", "maravel", "queue", "delay", "group", "deduplicationId"}));
        if (form["job"].isSet() == form["callable"].isSet()) {
            form.fail(R"(must have one of "job", "callable", "chain" and "batch")");
        }
        OutgoingJob job{.command = form["job"].isSet() ? readObject(form) : readCallable(form),
                        .options = form.jobOptions()};
        if (const auto window = form["retryFor"].amount()) {
            job.options.retryUntil = m_now + *window;
        }
        for (const auto& [key, property] :
             {std::pair{"queue", "queue"}, {"group", "messageGroup"}, {"deduplicationId", "deduplicationId"}}) {
            if (form[key].isSet()) {
                job.command.set(property, Value::string(form[key].text()));
            }
        }
        if (const auto delay = form["delay"].amount()) {
            job.command.set("delay", Value::integer(*delay));
        }
        return job;
    }

    /// A link or a callback. Maravel stores those as a bare triple.
    OutgoingJob readFollower(const JsonForm& form) const {
        if (form["retryFor"].isSet()) {
            form["retryFor"].fail("would count from now, not from this job's turn; declare it in the handlers file");
        }
        if (form["deduplicationId"].isSet()) {
            form["deduplicationId"].fail("would be lost by this job's turn; give its class a deduplicationId() method");
        }
        OutgoingJob job = readJob(form);
        if (job.command.isArray()) {
            form.allowKeys({"callable", "maravel"});
        }
        return job;
    }

    Value readCallbacks(const JsonForm& form) const {
        Value callbacks = Value::array();
        for (const JsonForm& item : form.value().isList() || !form.isSet() ? form.items() : std::vector{form}) {
            callbacks.append(dispatchingCallback(readFollower(item)));
        }
        return callbacks;
    }

    OutgoingJob readChain(const JsonForm& form) const {
        form.allowKeys({"chain", "queue", "delay", "catch"});
        const std::vector<JsonForm> items = form["chain"].items();
        if (items.empty()) {
            form["chain"].fail("must have at least one job");
        }
        OutgoingJob head = readJob(items.front());
        std::vector<OutgoingJob> links;
        for (auto item = items.begin() + 1; item != items.end(); ++item) {
            links.push_back(readFollower(*item));
            if (links.back().command.isArray() != head.command.isArray()) {
                item->fail("mixes Maravel callables with other jobs in one chain, which neither framework can run");
            }
        }
        if (const auto delay = form["delay"].amount(); delay && head.command["delay"].isNull()) {
            head.command.set("delay", Value::integer(*delay));
        }
        return chainJobs(std::move(head), std::move(links), form["queue"].textOr(""), readCallbacks(form["catch"]));
    }

    OutgoingJob readMember(const JsonForm& form) const {
        const bool isChain = form["chain"].isSet();
        if (isChain) {
            form.allowKeys({"chain"});
        }
        for (const JsonForm& job : isChain ? form["chain"].items() : std::vector{form}) {
            if (job["callable"].isSet() && !m_strict && job["maravel"].flag() != true) {
                job.fail(
                    R"(is a callable, which Laravel's batches do not count; use a job class, or add "maravel": true)");
            }
        }
        if (const JsonForm queue = (isChain ? form["chain"]["0"] : form)["queue"]; queue.isSet()) {
            queue.fail("has no effect, because a batch's jobs go to the batch's queue");
        }
        return isChain ? readChain(form) : readJob(form);
    }

    OutgoingBatch readBatch(const JsonForm& form) const {
        form.allowKeys({"batch", "name", "queue", "allowFailures", "then", "catch", "finally"});
        OutgoingBatch batch{.name = form["name"].textOr(""), .queue = form["queue"].textOr("")};
        for (const JsonForm& member : form["batch"].items()) {
            batch.jobs.push_back(readMember(member));
        }
        if (batch.jobs.empty()) {
            form["batch"].fail("must have at least one job, or it would never finish");
        }
        if (form["allowFailures"].flag() == true) {
            batch.options.set("allowFailures", Value::boolean(true));
        }
        for (const std::string_view list : {"then", "catch", "finally"}) {
            if (form[list].isSet()) {
                batch.options.set(list, readCallbacks(form[list]));
            }
        }
        return batch;
    }

    bool m_strict;
    UnixTime m_now;
};

} // namespace

std::vector<Outgoing> readDescription(const JsonForm& description, bool strict, UnixTime now) {
    if (description.value().entries.empty()) {
        description.fail("must describe a job, a callable, a chain or a batch, or be a list of those");
    }
    const DescriptionReader reader(strict, now);
    std::vector<Outgoing> work;
    for (const JsonForm& item : description.value().isList() ? description.items() : std::vector{description}) {
        work.push_back(reader.read(item));
    }
    return work;
}

} // namespace qs
