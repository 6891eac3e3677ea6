#include "stores/sqs/sender.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/outgoing.h"
#include "payload/payload.h"
#include "stores/sqs/queues.h"

namespace qs::sqs {
namespace {

using Message = BrokerStore::Message;

void requireLegalId(const std::string& id, std::string_view what) {
    constexpr std::size_t longestId = 128;
    if (id.size() > longestId || !std::ranges::all_of(id, [](char byte) { return byte > ' ' && byte < '\x7f'; })) {
        throw Error(cat("Its ", what, " must be up to 128 letters, digits and punctuation marks."));
    }
}

/// Fills in what the job's properties say, and then what its methods do, which only PHP can call.
void chooseIds(Message& message, std::string_view queue, const Settings& settings, const std::stop_token& stop) {
    const Payload payload = readPayload(message.payload, settings.keys);
    const bool fifo = isFifo(message.queue);
    if (payload.command) {
        message.group = (*payload.command)["messageGroup"].toText().value_or("");
        // The property's name in Laravel 12.27.
        if (message.group.empty() && settings.laravelVersion == LaravelVersion{12, 27}) {
            message.group = (*payload.command)["group"].toText().value_or("");
        }
    }
    const bool wantsId = fifo && !message.isRetry && message.deduplicationId.empty();
    const bool wantsGroup = message.group.empty() && (fifo || settings.laravelVersion >= LaravelVersion{12, 30});
    bool leavesIdToQueue = false;
    if (settings.application && (wantsId || wantsGroup) && !payload.isStringJob()) {
        const php::Value answer = settings.application->ask(
            "MessageIds",
            objectOf({{"payload", message.payload}, {"queue", std::string(queue)}, {"wantsId", wantsId ? "1" : ""}}),
            stop);
        message.group = message.group.empty() ? answer["group"].text : message.group;
        message.deduplicationId = wantsId ? answer["deduplicationId"].text : message.deduplicationId;
        leavesIdToQueue = wantsId && answer["deduplicationId"].isString();
    }
    if (fifo && message.group.empty() && (payload.isStringJob() || (payload.command && payload.command->isArray()))) {
        message.group = queue.substr(queue.rfind('/') + 1);
    }
    // A retry under the job's own id would be accepted and dropped for five minutes after the first dispatch.
    if (fifo && (message.isRetry || (message.deduplicationId.empty() && !leavesIdToQueue))) {
        message.deduplicationId = orderedUuid();
    }
}

class Sender {
public:
    Sender(Client& client, std::span<const Message> messages, UnixTime now)
        : m_client(client), m_messages(messages), m_now(now) {}

    Misses run() {
        std::map<std::string_view, std::vector<std::size_t>> byQueue;
        for (std::size_t index = 0; index < m_messages.size(); ++index) {
            byQueue[m_messages[index].queue].push_back(index);
        }
        for (const auto& [url, positions] : byQueue) {
            std::ranges::for_each(positions, [&](std::size_t index) { add(index); });
            flush();
        }
        return std::move(m_misses);
    }

private:
    void add(std::size_t index) {
        constexpr std::size_t mostBytes = 262'144;
        const Message& message = m_messages[index];
        const bool ordered = isFifo(message.queue);
        // One entry of a batch can fail while the next goes through, so no batch has two of a FIFO group.
        const auto sharesGroup = [&](std::size_t other) { return m_messages[other].group == message.group; };
        if (m_batch.size() == 10 || m_bytes + message.payload.size() > mostBytes ||
            (ordered && std::ranges::any_of(m_batch, sharesGroup))) {
            flush();
        }
        if (!m_trouble.empty()) {
            m_misses[index] = m_trouble;
        } else if (ordered && m_brokenGroups.contains({message.queue, message.group})) {
            m_misses[index] = "An earlier job of its message group was not queued.";
        } else {
            m_batch.push_back(index);
            m_bytes += message.payload.size();
        }
    }

    void flush() {
        std::vector<php::Value> entries;
        for (const std::size_t index : m_batch) {
            const Message& message = m_messages[index];
            entries.push_back(objectOf({{"MessageBody", message.payload},
                                        {"MessageGroupId", message.group},
                                        {"MessageDeduplicationId", message.deduplicationId}}));
            if (message.availableAt > m_now) {
                entries.back().add("DelaySeconds", php::Value::integer(message.availableAt - m_now));
            }
        }
        for (auto& [position, reason] : m_batch.empty() ? Misses() : sendBatch(std::move(entries))) {
            const Message& message = m_messages[m_batch.at(position)];
            m_brokenGroups.emplace(message.queue, message.group);
            m_misses[m_batch.at(position)] = std::move(reason);
        }
        m_batch.clear();
        m_bytes = 0;
    }

    /// Once some are queued, an error becomes misses: the caller must not send those a second time.
    Misses sendBatch(std::vector<php::Value> entries) {
        try {
            Misses misses =
                m_client.callBatch("SendMessageBatch", m_messages[m_batch.front()].queue, std::move(entries));
            m_hasSent = true;
            return misses;
        } catch (const Refusal& refusal) {
            return missAll(m_batch.size(), refusal.withAdvice());
        } catch (const StoreError& error) {
            if (!m_hasSent) {
                throw;
            }
            return missAll(m_batch.size(), m_trouble = error.withAdvice());
        }
    }

    Client& m_client;
    std::span<const Message> m_messages;
    UnixTime m_now;
    std::vector<std::size_t> m_batch;
    std::size_t m_bytes = 0;
    std::set<std::pair<std::string_view, std::string_view>> m_brokenGroups;
    bool m_hasSent = false;
    std::string m_trouble;
    Misses m_misses;
};

} // namespace

Message messageFor(const NewJob& job, const Address& address, const Settings& settings, const std::stop_token& stop) {
    constexpr std::size_t largestBody = 1'048'576;
    constexpr Seconds longestDelay = 900;
    Message message{.queue = address.urlOf(job.queue),
                    .payload = std::string(job.payload),
                    .availableAt = job.availableAt,
                    .isRetry = job.retried != nullptr,
                    .deduplicationId = std::string(job.deduplicationId)};
    const bool fifo = isFifo(message.queue);
    if (const Seconds delay = job.availableAt - settings.now(); delay > (fifo ? 0 : longestDelay)) {
        throw Error(fifo ? "A FIFO queue cannot delay a single job." : "SQS delays a job by 15 minutes at most.");
    }
    if (job.payload.size() > largestBody) {
        throw Error(cat("Its payload is larger than SQS's limit of ", words::number(largestBody), " bytes."));
    }
    if (!fifo && !message.deduplicationId.empty()) {
        throw Error("Only a FIFO queue takes a deduplication id.");
    }
    chooseIds(message, job.queue, settings, stop);
    if (fifo && message.group.empty()) {
        throw Error("A FIFO queue needs a message group, and this job names none.");
    }
    requireLegalId(message.group, "message group");
    requireLegalId(message.deduplicationId, "deduplication id");
    return message;
}

Misses sendMessages(Client& client, std::span<const Message> messages, UnixTime now) {
    return Sender(client, messages, now).run();
}

} // namespace qs::sqs
