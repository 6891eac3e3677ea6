#include "queue/dispatcher.h"

#include "base/text.h"
#include "php/serialization.h"

namespace qs {
namespace {

/// Marks the job and each link of its chain as a member, and returns how many they are.
std::int64_t enrol(OutgoingJob& job, const Batch& batch, const std::string& queue) {
    std::vector<OutgoingJob> links;
    for (php::Value& link : chainOf(job.command)) {
        link.set("batchId", php::Value::string(batch.id));
        links.push_back({.command = std::move(link)});
    }
    job.command.set("batchId", php::Value::string(batch.id));
    const auto members = 1 + std::ssize(links);
    if (members > 1) {
        job = chainJobs(std::move(job), std::move(links), queue, {});
    }
    return members;
}

} // namespace

Dispatcher::Dispatcher(Workspace& workspace, const JobClasses& classes)
    : m_workspace(workspace), m_classes(classes), m_now(workspace.settings().now()) {}

Dispatched Dispatcher::dispatch(const OutgoingJob& job) {
    Prepared prepared = prepare(job, "");
    if (const auto lock = uniqueLock(job); lock && !m_workspace.requireLocks().acquire(*lock, m_now)) {
        return {.result = Dispatched::Result::Dropped, .name = prepared.receipt.name, .queue = prepared.receipt.queue};
    }
    return insert(std::move(prepared));
}

Dispatched Dispatcher::push(const OutgoingJob& job) {
    return insert(prepare(job, ""));
}

std::vector<Dispatched> Dispatcher::dispatchBatch(OutgoingBatch batch) {
    if (!batch.queue.empty()) {
        batch.options.set("queue", php::Value::string(batch.queue));
    }
    const std::string& queue = batch.queue.empty() ? m_workspace.settings().defaultQueue : batch.queue;
    Batch row{.id = orderedUuid(), .name = batch.name, .options = php::serialize(batch.options), .createdAt = m_now};
    std::vector<Dispatched> receipts{
        {.result = Dispatched::Result::BatchCreated, .name = batch.name, .queue = queue, .batchId = row.id}};
    for (OutgoingJob& job : batch.jobs) {
        row.total += enrol(job, row, batch.queue);
        receipts.push_back(insert(prepare(job, queue)));
    }
    row.pending = row.total;
    m_workspace.requireBatches().create(row);
    return receipts;
}

std::string Dispatcher::rehearse(const OutgoingJob& job) {
    uniqueLock(job);
    return prepare(job, "").receipt.queue;
}

const JobClass& Dispatcher::classOf(const OutgoingJob& job) const {
    static const JobClass undeclared;
    const auto found = m_classes.find(handlerNameOf(job.command));
    return found == m_classes.end() ? undeclared : found->second;
}

Dispatcher::Prepared Dispatcher::prepare(const OutgoingJob& job, const std::string& batchQueue) const {
    const Settings& settings = m_workspace.settings();
    const JobClass& declared = classOf(job);
    Dispatched receipt{
        .name = handlerNameOf(job.command), .uuid = randomUuid(), .batchId = job.command["batchId"].text};
    if (const std::string& connection = job.command["connection"].text;
        !connection.empty() && connection != settings.connection) {
        throw Error(cat(receipt.name, " goes to the connection \"", connection, "\", which is not open."));
    }
    for (const std::string* queue :
         {&batchQueue, &job.command["queue"].text, &declared.queue, &settings.defaultQueue}) {
        receipt.queue = receipt.queue.empty() ? *queue : receipt.queue;
    }

    EnvelopeFields fields{.uuid = receipt.uuid,
                          .options = job.options.over(readJobOptions(job.command, "tries")).over(declared.options),
                          .createdAt = m_now,
                          .delay = delayOf(job.command, m_now),
                          .encrypted = declared.encrypted || !job.encryptedLike.empty() ||
                                       job.command["shouldBeEncrypted"].isTrue()};
    if (!fields.options.retryUntil && declared.retryFor) {
        fields.options.retryUntil = m_now + *declared.retryFor;
    }
    // It belongs to the message, and Laravel's jobs have no such property.
    const std::string& deduplicationId = job.command["deduplicationId"].text;
    std::optional<OutgoingJob> bare;
    if (!deduplicationId.empty() && job.command.isObject()) {
        std::erase_if((bare = job)->command.entries,
                      [](const php::Entry& entry) { return entry.key == "deduplicationId"; });
    }
    return {std::move(receipt), writePayload(bare ? *bare : job, fields, settings.keys), fields.delay.value_or(0),
            deduplicationId};
}

Dispatched Dispatcher::insert(Prepared prepared) {
    const JobId id = m_workspace.requireJobs().push({.queue = prepared.receipt.queue,
                                                     .payload = prepared.payload,
                                                     .availableAt = m_now + prepared.delay,
                                                     .createdAt = m_now,
                                                     .deduplicationId = prepared.deduplicationId});
    prepared.receipt.id = id == 0 ? std::nullopt : std::optional(id);
    return std::move(prepared.receipt);
}

std::optional<Lock> Dispatcher::uniqueLock(const OutgoingJob& job) {
    const std::optional<Uniqueness>& unique = classOf(job).unique;
    if (!unique) {
        return std::nullopt;
    }
    m_workspace.requireLocks();
    const std::string name = handlerNameOf(job.command);
    return Lock{.key = uniqueLockKey(m_workspace.settings(), {name, name}, unique->id.fill(job.command)),
                .owner = toBase64(randomUuid()).substr(0, 16),
                .expiration = lockExpiration(unique->lifetime, m_now)};
}

} // namespace qs
