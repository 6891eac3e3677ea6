#include "stores/sqs/queues.h"

#include "base/text.h"
#include "base/words.h"
#include "stores/broker_store.h"

namespace qs::sqs {
namespace {

using php::Value;

Value everything() {
    return Value::array().append(Value::string("All"));
}

std::vector<std::string> listQueueUrls(Client& client, const Address& address, const std::string& defaultQueue) {
    std::set<std::string> urls{address.urlOf(defaultQueue)};
    try {
        std::set<std::string> tokens;
        for (std::string token; tokens.insert(token).second;) {
            // Without MaxResults, SQS cuts the list short and gives no token.
            const Value page =
                client.call("ListQueues", objectOf({{"NextToken", token}}).add("MaxResults", Value::integer(1000)));
            for (const php::Entry& listed : page["QueueUrls"].entries) {
                // The list may name the endpoint otherwise than the application does.
                const std::string name = listed.value.text.substr(listed.value.text.rfind('/') + 1);
                if (const std::string url = address.urlOf(name); url.ends_with('/' + name)) {
                    urls.insert(url);
                }
            }
            token = page["NextToken"].text;
        }
    } catch (const Refusal&) {
        // An application's keys need not be allowed to list, and those that are wrong fail at the next call.
        return {urls.begin(), urls.end()};
    }
    return {urls.begin(), urls.end()};
}

/// Its name, and after how many receives.
std::pair<std::string, std::int64_t> deadLetterQueueIn(const Value& attributes, const Address& address) {
    try {
        const Value policy = php::decodeJson(attributes["RedrivePolicy"].text);
        const std::string& arn = policy["deadLetterTargetArn"].text;
        return {address.nameOf(address.urlOf(arn.substr(arn.rfind(':') + 1))),
                policy["maxReceiveCount"].toInteger().value_or(0)};
    } catch (const Error&) {
        return {};
    }
}

BrokerQueue toQueue(std::string name, const Value& attributes) {
    const auto figure = [&](std::string_view key) {
        return std::clamp<std::int64_t>(attributes[key].toInteger().value_or(0), 0, idsPerConnection);
    };
    BrokerQueue queue{.counts = {figure("ApproximateNumberOfMessages"), figure("ApproximateNumberOfMessagesDelayed"),
                                 figure("ApproximateNumberOfMessagesNotVisible")},
                      .kind = isFifo(name) ? "FIFO" : "Standard",
                      .facts = {{"Visibility timeout", words::span(figure("VisibilityTimeout"))},
                                {"Retention", words::span(figure("MessageRetentionPeriod"))}},
                      .controls = {QueueControl::Sample, QueueControl::Purge}};
    queue.name = std::move(name);
    if (attributes["ContentBasedDeduplication"].text == "true") {
        queue.facts.emplace_back("Deduplication", "by content");
    }
    return queue;
}

std::vector<BrokerQueue> countQueues(Client& client, const Address& address, const std::vector<std::string>& urls) {
    std::vector<BrokerQueue> queues;
    std::map<std::string, std::vector<std::string>> sourcesOfDeadLetters;
    std::optional<Refusal> refusal;
    for (const std::string& url : urls) {
        try {
            const Value attributes = client.call(
                "GetQueueAttributes", objectOf({{"QueueUrl", url}}).add("AttributeNames", everything()))["Attributes"];
            if (attributes["ApproximateNumberOfMessages"].isNull()) {
                throw StoreError(address.endpoint + ": The answer makes no sense.", "Is that an SQS endpoint?");
            }
            BrokerQueue& queue = queues.emplace_back(toQueue(address.nameOf(url), attributes));
            if (const auto [target, receives] = deadLetterQueueIn(attributes, address); !target.empty()) {
                queue.facts.emplace(queue.facts.begin(), "Dead letters",
                                    cat("to ", target, " after ", words::count(receives, "receive")));
                sourcesOfDeadLetters[target].push_back(queue.name);
            }
        } catch (const Refusal& error) {
            // It has been deleted, or is another application's.
            refusal = error.queueIsMissing() ? refusal : error;
        }
    }
    if (queues.empty() && refusal) {
        throw Refusal(*refusal);
    }
    for (BrokerQueue& queue : queues) {
        if (const auto sources = sourcesOfDeadLetters.find(queue.name); sources != sourcesOfDeadLetters.end()) {
            queue.kind = "Dead-letter";
            queue.facts.emplace(queue.facts.begin(), "Takes from", join(sources->second, ", "));
            queue.controls.insert(QueueControl::Redrive);
        }
    }
    return queues;
}

} // namespace

bool isFifo(std::string_view queue) {
    return queue.ends_with(".fifo");
}

std::vector<BrokerQueue> describeQueues(Client& client, const Address& address, const std::string& defaultQueue,
                                        Memory& memory) {
    using namespace std::chrono_literals;
    std::unique_lock lock(memory.mutex);
    const auto now = Steady::now();
    const auto isOlderThan = [&](Steady::time_point time, Steady::duration age) {
        return time == Steady::time_point() || now - time > age;
    };
    if (!isOlderThan(memory.countedAt, 5s)) {
        return memory.queues;
    }
    const bool relist = isOlderThan(memory.listedAt, 60s);
    std::vector<std::string> urls = memory.queueUrls;
    lock.unlock();
    urls = relist ? listQueueUrls(client, address, defaultQueue) : urls;
    std::vector<BrokerQueue> queues = countQueues(client, address, urls);
    lock.lock();
    memory.queueUrls = std::move(urls);
    memory.listedAt = relist ? now : memory.listedAt;
    memory.countedAt = Steady::now();
    return memory.queues = std::move(queues);
}

void forgetCounts(Memory& memory) {
    const std::scoped_lock lock(memory.mutex);
    memory.countedAt = {};
}

std::vector<Job> receiveMessages(Client& client, const Address& address, const std::string& queue, std::size_t most,
                                 Seconds visibility, Seconds patience) {
    Value request = objectOf({{"QueueUrl", address.urlOf(queue)}});
    request.add("MaxNumberOfMessages", Value::integer(static_cast<std::int64_t>(std::min<std::size_t>(most, 10))));
    request.add("VisibilityTimeout", Value::integer(visibility)).add("WaitTimeSeconds", Value::integer(patience));
    // Emulators know only the older name.
    request.add("MessageSystemAttributeNames", everything()).add("AttributeNames", everything());
    const Value answer = client.call("ReceiveMessage", request);
    std::vector<Job> rows;
    for (const auto& [key, integerKey, message] : answer["Messages"].entries) {
        const Value& attributes = message["Attributes"];
        const UnixTime sentAt = attributes["SentTimestamp"].toInteger().value_or(0) / 1000;
        const std::int64_t receives = attributes["ApproximateReceiveCount"].toInteger().value_or(1);
        Job& row = rows.emplace_back(
            Job{.id = hashedJobId(message["MessageId"].text),
                .queue = queue,
                .payload = message["Body"].text,
                .attempts = std::clamp<std::int64_t>(receives, 1, 1'000'000'000) - 1,
                .availableAt = sentAt,
                .createdAt = sentAt,
                .storeData = message["ReceiptHandle"].text,
                .labels = {{std::string(nativeIdLabel), message["MessageId"].text},
                           {std::string(groupLabel), attributes["MessageGroupId"].text},
                           {std::string(deduplicationLabel), attributes["MessageDeduplicationId"].text},
                           {"Sequence number", attributes["SequenceNumber"].text}}});
        std::erase_if(row.labels, [](const auto& label) { return label.second.empty(); });
    }
    return rows;
}

} // namespace qs::sqs
