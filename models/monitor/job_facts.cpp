#include "monitor/job_facts.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/arguments.h"
#include "payload/shapes.h"

#include <algorithm>

namespace qs {
namespace {

class FactList {
public:
    void add(std::string label, std::string_view value, Fact::Link link = Fact::Link::None) {
        if (!value.empty()) {
            m_facts.push_back({std::move(label), shortened(value, 1000), link});
        }
    }

    void addTime(std::string label, std::optional<UnixTime> time) {
        add(std::move(label), time > 0 ? words::exact(*time) : "");
    }

    void addLimits(const JobOptions& options) {
        if (!options.retryUntil) {
            add("Tries", !options.tries       ? "the worker's --tries"
                         : options.tries == 0 ? "no limit"
                                              : cat(*options.tries));
        }
        addTime("Retry until", options.retryUntil);
        add("Max exceptions", options.maxExceptions ? cat(*options.maxExceptions) : "");
        std::vector<std::string> steps(options.backoff.size());
        std::ranges::transform(options.backoff, steps.begin(), words::span);
        add("Backoff", join(steps, ", "));
        if (options.timeout) {
            add("Timeout", cat(options.timeout > 0 ? words::span(*options.timeout) : "none",
                               options.failOnTimeout == true ? ", then fails" : ""));
        }
    }

    void addContents(const Payload& payload) {
        add("Batch", payload.batchId(), Fact::Link::Batch);
        add("Message group", payload.data()["messageGroup"].toText().value_or(""));
        add("Encrypted", payload.encrypted ? "yes" : "");
        if (payload.envelope.find("job")) {
            addLimits(readJobOptions(payload.envelope, "maxTries"));
        }
    }

    void addNames(const Payload& payload) {
        add("Name", payload.displayName());
        const php::Value& command = payload.data();
        const std::string_view kind = wrapperKind(command);
        if (kind.empty()) {
            add("Runs", payload.handlerName() == payload.displayName() ? "" : payload.handlerName());
            return;
        }
        add("Kind", cat("queued ", kind));
        add("Runs", kind == "listener"          ? cat(realNameOf(command), '@', command["method"].text)
                    : kind == "artisan command" ? realNameOf(command)
                                                : "");
        add("Event", kind == "listener" ? givenArguments(command).text : "");
        const php::Value& recipients = kind == "mail" ? command["mailable"]["to"] : command["notifiables"];
        std::vector<std::string> names;
        for (const php::Entry& recipient : contentsOf(recipients).entries) {
            const php::Value& address = recipient.value[kind == "mail" ? "address" : "routes"];
            names.push_back(address.isString() ? address.text
                                               : describeValue(address.isNull() ? recipient.value : address));
        }
        add("To",
            contentsOf(recipients).isArray() || recipients.isNull() ? join(names, ", ") : describeValue(recipients));
        add("Channels", command["channels"].isArray() ? describeValue(command["channels"]) : "");
    }

    std::vector<Fact> take() { return std::move(m_facts); }

private:
    std::vector<Fact> m_facts;
};

} // namespace

std::vector<Fact> factsOf(const Payload& payload) {
    FactList facts;
    facts.addNames(payload);
    facts.addContents(payload);
    facts.add("UUID", payload.uuid());
    return facts.take();
}

std::vector<Fact> factsOf(const Job& row, const Payload& payload) {
    FactList facts;
    facts.addNames(payload);
    facts.add("Queue", row.queue, Fact::Link::Queue);
    if (row.failure) {
        facts.add("Connection", row.failure->connection);
        facts.addTime("Failed", row.failure->failedAt);
    } else {
        facts.addTime("Queued", row.createdAt);
        facts.addTime("Available", row.availableAt == row.createdAt ? std::nullopt : std::optional(row.availableAt));
        facts.addTime("Reserved", row.reservedAt);
        facts.add("Attempts", cat(row.attempts));
    }
    for (const auto& [name, value] : row.labels) {
        facts.add(name, value);
    }
    facts.addContents(payload);
    facts.add("Row id", cat(row.id));
    facts.add("UUID", payload.uuid().empty() && row.failure ? row.failure->uuid : payload.uuid());
    facts.add("Size", words::size(row.payload.size()));
    return facts.take();
}

std::string explainState(const DecodedJob& job, Seconds retryAfter) {
    const Job& row = job.row();
    const auto time = stateTime(row);
    const std::string since = time ? words::relative(*time, job.now()) : "earlier";
    switch (job.state()) {
    case JobState::Ready:
        if (row.availableAt == 0) {
            return "It waits for a worker on this queue.";
        }
        return cat("Has waited ", words::span(job.now() - row.availableAt), " for a worker on this queue.");
    case JobState::Delayed:
        if (std::ranges::any_of(row.labels, [](const auto& label) { return label.first == "Buried"; })) {
            return "Buried: it waits until it is kicked.";
        }
        return cat(row.attempts > 0 ? "Released after an attempt. " : "", "Workers pass it by for another ",
                   words::span(row.availableAt - job.now()), '.');
    case JobState::Reserved:
        return cat("A worker took it ", since, ". Unless that worker finishes, another may take it ",
                   words::relative(row.reservedUntil.value_or(row.reservedAt.value_or(0) + retryAfter), job.now()),
                   '.');
    case JobState::Expired:
        return cat("A worker took it ", since, " and has not finished within retry_after (", words::span(retryAfter),
                   "). It crashed, timed out or is still at it; the next worker will take the job again.");
    default:
        return row.failure->failedAt ? cat("Failed ", since, ". It stays here until it is retried or deleted.")
                                     : "It stays here until it is retried or deleted.";
    }
}

} // namespace qs
