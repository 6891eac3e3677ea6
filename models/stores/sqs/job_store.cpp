#include "stores/sqs/job_store.h"

#include "base/text.h"
#include "base/words.h"
#include "stores/sqs/overflow.h"
#include "stores/sqs/sender.h"

namespace qs::sqs {
namespace {

/// SQS hides a message for twelve hours from its receive. This leaves one of them for the job's run.
constexpr Seconds longestVisibility = 39'600;

constexpr std::string_view cannotDelete = "SQS cannot delete one message, only purge a whole queue.";
constexpr std::string_view cannotChange = "SQS cannot change a message that waits.";

class SqsJobStore final : public BrokerStore {
public:
    SqsJobStore(const Address& address, const Settings& settings, Memory& memory, Access access,
                const std::stop_token& stop)
        : m_address(address), m_settings(settings), m_memory(memory), m_access(access), m_stop(stop) {}

    std::string recordedName(std::string_view queue) const override {
        return contains(queue, "://") ? std::string(queue) : m_address.urlOf(queue);
    }
    std::string nameOfRecorded(std::string_view recorded) const override { return m_address.nameOf(recorded); }

    void scan(const Scan& scan, const SliceVisitor& visit) override {
        std::vector<Job> rows = sampled([&](const Job& row) { return !scan.queue || row.queue == scan.queue; });
        if (scan.newestFirst) {
            std::ranges::reverse(rows);
        }
        if (!rows.empty()) {
            visit(rows);
        }
    }

    std::vector<Job> findAll(std::span<const JobId> ids) override {
        std::vector<Job> rows;
        for (const JobId id : ids) {
            std::ranges::move(sampled([&](const Job& row) { return row.id == id; }), std::back_inserter(rows));
        }
        return rows;
    }

    void count(const Moment& /*moment*/, CountsByQueue& counts) override {
        for (BrokerQueue& queue : describeQueues()) {
            queue.counts.failed = counts[queue.name].failed;
            counts[queue.name] = queue.counts;
        }
    }

    JobId lastId() override { return 0; }
    Misses removeAll(std::span<const Job> rows) override { return missAll(rows.size(), cannotDelete); }
    Misses place(std::span<const Placement> placements) override { return missAll(placements.size(), cannotChange); }
    Misses restore(std::span<const Job> rows) override { return missAll(rows.size(), cannotChange); }

    std::vector<BrokerQueue> describeQueues() override {
        return sqs::describeQueues(m_client, m_address, m_settings.defaultQueue, m_memory);
    }

    std::set<QueueControl> controls() const override {
        return {QueueControl::Sample, QueueControl::Purge, QueueControl::Redrive};
    }

    std::int64_t control(QueueControl control, const std::string& queue, std::int64_t amount) override {
        php::Value request = objectOf({{"QueueUrl", m_address.urlOf(queue)}});
        std::vector<Job> sample;
        if (control == QueueControl::Sample) {
            sample = takeSample(queue, static_cast<std::size_t>(amount));
        } else if (control == QueueControl::Purge) {
            writer().call("PurgeQueue", request);
        } else {
            request.add("AttributeNames", php::Value::array().append(php::Value::string("QueueArn")));
            const std::string arn = writer().call("GetQueueAttributes", request)["Attributes"]["QueueArn"].text;
            writer().call("StartMessageMoveTask", objectOf({{"SourceArn", arn}}));
        }
        forgetCounts(m_memory);
        const std::scoped_lock lock(m_memory.mutex);
        return std::ssize(m_memory.samples[queue] = std::move(sample));
    }

    void check() override { describeQueues(); }

    std::vector<std::string> queuesToWork() override {
        throw Error("On SQS, * would take in dead-letter queues and those of other applications.", "Name the queues.");
    }

    bool mustReceive() const override { return true; }

    std::size_t receive(const std::string& queue, std::size_t most, Seconds patience) override {
        // What has waited this long is about to be visible again, and may then be another worker's.
        std::erase_if(m_received,
                      [&](const Job& row) { return *row.reservedAt + visibility() / 2 < m_settings.now(); });
        const auto waiting = [&] {
            return static_cast<std::size_t>(std::ranges::count(m_received, queue, &Job::queue));
        };
        // One call can bring several of a FIFO group, which must not run at once. SQS holds back a group that is busy.
        for (bool more = true; more && waiting() < most; patience = 0) {
            const std::size_t wanted = isFifo(queue) ? 1 : std::min<std::size_t>(most - waiting(), 10);
            std::vector<Job> rows = receiveMessages(writer(), m_address, queue, wanted, visibility(), patience);
            more = rows.size() == wanted;
            for (Job& row : rows) {
                row.reservedAt = m_settings.now();
                // SQS can deliver a message twice, and only its newest receipt works.
                if (const auto held = m_held.find(row.id); held != m_held.end()) {
                    held->second.storeData = row.storeData;
                    // One that is no longer renewed has timed out, and is due again.
                    if (*held->second.reservedAt + (visibility() * 2 / 3) >= *row.reservedAt) {
                        continue;
                    }
                }
                std::erase_if(m_received, [&](const Job& other) { return other.id == row.id; });
                m_received.push_back(m_overflow.resolved(std::move(row)));
            }
        }
        return waiting();
    }

    void offer(const std::optional<std::string>& queue, JobId /*afterId*/, const Moment& /*moment*/,
               const CandidateVisitor& visit) override {
        for (const Job& row : m_received) {
            const std::function<std::optional<Job>()> load = [&] { return row; };
            if (row.queue == queue && !visit({row.id, row.queue, true, load})) {
                return;
            }
        }
    }

    void decline(JobId id, bool giveBack) override {
        hold(id);
        const Order order{id, 0};
        giveBack ? perform(Step::Refund, {&order, 1}) : void(m_held.erase(id));
    }

    /// SQS cannot be asked, and a stale receipt does no harm.
    std::set<JobId> stillHeld(std::span<const Claim> claims) override {
        std::set<JobId> ours;
        for (const Claim& claim : claims) {
            if (m_held.contains(claim.id)) {
                ours.insert(claim.id);
            }
        }
        return ours;
    }

private:
    Seconds visibility() const { return std::min(m_settings.retryAfter, longestVisibility); }

    Client& writer() {
        if (m_access == Access::Read) {
            throw StoreError(m_address.prefix + " is open read-only.");
        }
        return m_client;
    }

    std::vector<Job> sampled(const std::function<bool(const Job&)>& wanted) const {
        const std::scoped_lock lock(m_memory.mutex);
        std::vector<Job> rows;
        for (const auto& [queue, sample] : m_memory.samples) {
            std::ranges::copy_if(sample, std::back_inserter(rows), wanted);
        }
        return rows;
    }

    /// They stay hidden until it has enough, so that none is received twice.
    std::vector<Job> takeSample(const std::string& queue, std::size_t most) {
        constexpr Seconds hiddenFor = 30;
        std::vector<Job> rows;
        const auto deadline = Steady::now() + std::chrono::seconds(hiddenFor / 2);
        for (bool more = true; more && rows.size() < most && Steady::now() < deadline;) {
            const std::vector<Job> received =
                receiveMessages(writer(), m_address, queue, most - rows.size(), hiddenFor, 1);
            rows.insert(rows.end(), received.begin(), received.end());
            more = !received.empty();
        }
        std::vector<std::pair<const Job*, Seconds>> changes;
        std::ranges::transform(rows, std::back_inserter(changes), [](const Job& row) { return std::pair{&row, 0}; });
        changeMessages("ChangeMessageVisibilityBatch", changes);
        for (Job& row : rows) {
            row = m_overflow.resolved(std::move(row));
            ++row.attempts;
            row.storeData.clear();
            row.labels.emplace_back("Sampled", words::exact(m_settings.now()));
        }
        return rows;
    }

    Message prepare(const NewJob& job) override { return messageFor(job, m_address, m_settings, m_stop); }

    Misses send(std::span<const Message> messages) override {
        return sendMessages(writer(), messages, m_settings.now());
    }

    /// An entry that SQS refuses has a stale receipt: the message is visible again, and nothing more can be done.
    void changeMessages(std::string_view action, const std::vector<std::pair<const Job*, Seconds>>& changes) {
        std::map<std::string, std::vector<std::vector<php::Value>>> batchesByQueue;
        for (const auto& [row, seconds] : changes) {
            auto& batches = batchesByQueue[row->queue];
            auto& batch = batches.empty() || batches.back().size() == 10 ? batches.emplace_back() : batches.back();
            batch.push_back(objectOf({{"ReceiptHandle", row->storeData}}));
            if (action.starts_with("Change")) {
                batch.back().add("VisibilityTimeout", php::Value::integer(std::min(seconds, longestVisibility)));
            }
        }
        for (auto& [queue, batches] : batchesByQueue) {
            for (auto& batch : batches) {
                writer().callBatch(action, m_address.urlOf(queue), std::move(batch));
            }
        }
    }

    void perform(Step step, std::span<const Order> orders) override {
        if (step == Step::Reserve) {
            std::ranges::for_each(orders, [&](Order order) { hold(order.id); });
            return;
        }
        std::vector<std::pair<const Job*, Seconds>> changes;
        std::vector<std::pair<const Job*, Seconds>> deletions;
        for (const auto& [id, seconds] : orders) {
            const auto held = m_held.find(id);
            if (held == m_held.end()) {
                continue;
            }
            held->second.reservedAt = m_settings.now();
            const bool deletes = step == Step::Finish || (step >= Step::Refund && sendAgain(held->second));
            (deletes ? deletions : changes).emplace_back(&held->second, step == Step::Renew ? visibility() : seconds);
        }
        changeMessages("ChangeMessageVisibilityBatch", changes);
        changeMessages("DeleteMessageBatch", deletions);
        for (const Order& order : step == Step::Renew ? std::span<const Order>() : orders) {
            const auto ended = m_held.extract(order.id);
            if (ended && step == Step::Finish) {
                m_overflow.forget(ended.mapped());
            }
        }
    }

    void hold(JobId id) {
        // Those of jobs that timed out are never settled.
        std::erase_if(m_held,
                      [&](const auto& item) { return *item.second.reservedAt + longestVisibility < m_settings.now(); });
        if (const auto row = std::ranges::find(m_received, id, &Job::id); row != m_received.end()) {
            m_held[id] = std::move(*row);
            m_received.erase(row);
        }
    }

    /// Nothing lowers a receive count, but a copy starts from none. In a FIFO queue it would lose its place.
    bool sendAgain(const Job& row) {
        if (row.attempts > 0 || isFifo(row.queue)) {
            return false;
        }
        const Message copy{
            .queue = m_address.urlOf(row.queue), .payload = Overflow::bodyOf(row), .group = labelOf(row, groupLabel)};
        return send({&copy, 1}).empty();
    }

    const Address& m_address;
    const Settings& m_settings;
    Memory& m_memory;
    Access m_access;
    const std::stop_token& m_stop;
    Client m_client{m_address, m_stop};
    Overflow m_overflow{m_address, m_settings, m_stop};
    /// Each with the time of its receive or its last renewal as `reservedAt`.
    std::vector<Job> m_received;
    std::map<JobId, Job> m_held;
};

} // namespace

std::unique_ptr<BrokerStore> makeJobStore(const Address& address, const Settings& settings, Memory& memory,
                                          Access access, const std::stop_token& stop) {
    return std::make_unique<SqsJobStore>(address, settings, memory, access, stop);
}

Inabilities inabilities() {
    return {{Ability::Browse,
             "SQS shows a message only by receiving it, which spends one of the job's attempts. To look all the same, "
             "sample a queue on the Queues page or with `queuescope sample-queue`."},
            {Ability::Delete, std::string(cannotDelete)},
            {Ability::Reschedule, std::string(cannotChange)},
            {Ability::Move, std::string(cannotChange)}};
}

} // namespace qs::sqs
