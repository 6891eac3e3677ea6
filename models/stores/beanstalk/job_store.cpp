#include "stores/beanstalk/job_store.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "stores/beanstalk/tubes.h"

namespace qs::beanstalk {
namespace {

constexpr std::string_view cannotMove = "Beanstalkd cannot move a job to another tube.";
constexpr std::string_view beingRun = "A worker has it, and Beanstalkd lets nobody else touch it.";

class BeanstalkJobStore final : public BrokerStore {
public:
    BeanstalkJobStore(const net::Endpoint& endpoint, const Settings& settings, Access access,
                      const std::stop_token& stop)
        : m_settings(settings), m_client(endpoint, access, stop) {}

    void scan(const Scan& scan, const SliceVisitor& visit) override {
        constexpr std::ptrdiff_t sliceSize = 200;
        std::vector<Job> rows = m_tubes.browse(scan.queue);
        if (scan.newestFirst) {
            std::ranges::reverse(rows);
        }
        for (auto start = rows.begin(); start != rows.end();) {
            std::vector<Job> slice(start, start + std::min(sliceSize, rows.end() - start));
            start += std::ssize(slice);
            slice = scan.detail == Detail::Columns ? std::move(slice) : m_tubes.withPayloads(std::move(slice));
            if (!slice.empty() && !visit(slice)) {
                return;
            }
        }
    }

    std::vector<Job> findAll(std::span<const JobId> ids) override { return m_tubes.withPayloads(m_tubes.inspect(ids)); }
    JobId lastId() override { return m_client.read("stats").figure("total-jobs"); }

    void count(const Moment& /*moment*/, CountsByQueue& counts) override {
        for (BrokerQueue& queue : m_tubes.describe(false)) {
            if (queue.counts.waiting() > 0) {
                queue.counts.failed = counts[queue.name].failed;
                counts[queue.name] = queue.counts;
            }
        }
    }

    Misses removeAll(std::span<const Job> rows) override {
        return changeUnchanged(rows, [](std::size_t) { return "delete"; }, {});
    }

    Misses place(std::span<const Placement> placements) override {
        Misses misses;
        std::vector<Job> rows;
        for (const auto& [row, queue, availableAt] : placements) {
            if (queue != row->queue || availableAt > m_settings.now()) {
                misses.emplace(rows.size(),
                               queue != row->queue ? cannotMove : "Beanstalkd cannot delay a waiting job.");
            }
            rows.push_back(*row);
        }
        const auto commandFor = [&](std::size_t index) {
            return Terms::of(rows[index]).state == "ready" ? "stats-job" : "kick-job";
        };
        return changeUnchanged(rows, commandFor, std::move(misses));
    }

    Misses restore(std::span<const Job> rows) override {
        Misses misses;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const auto present = find(rows[index].id);
            if (present && present->payload == rows[index].payload) {
                misses.emplace(index, presentReason);
            } else if (std::string refusal = putCopy(rows[index]); !refusal.empty()) {
                misses.emplace(index, std::move(refusal));
            }
        }
        return misses;
    }

    std::vector<BrokerQueue> describeQueues() override { return m_tubes.describe(true); }

    std::set<QueueControl> controls() const override { return {QueueControl::Kick, QueueControl::Pause}; }

    std::int64_t control(QueueControl control, const std::string& queue, std::int64_t amount) override {
        if (control == QueueControl::Kick) {
            return m_client.changeAll({"use " + checkedTube(queue), cat("kick ", amount), "use default"})[1].number;
        }
        if (m_client.change(cat("pause-tube ", checkedTube(queue), ' ', amount)).word != "PAUSED") {
            throw Error(cat("There is no tube \"", queue, "\"."), "A tube exists only while it has jobs or workers.");
        }
        return 0;
    }

    void check() override { m_tubes.names(); }
    std::vector<std::string> queuesToWork() override { return m_tubes.names(); }

    /// Only the next job can be asked for. Those behind it are found by trying the ids that follow.
    void offer(const std::optional<std::string>& queue, JobId /*afterId*/, const Moment& /*moment*/,
               const CandidateVisitor& visit) override {
        constexpr JobId nearIds = 8;
        constexpr JobId mostIdsAtOnce = 512;
        const Reply tube = m_client.read("stats-tube " + checkedTube(*queue));
        std::int64_t left = tube.figure("pause") > 0 ? 0 : tube.figure("current-jobs-ready");
        const auto first = left > 0 ? m_tubes.next(*queue, "ready") : std::nullopt;
        bool wasWanted = false;
        const auto offerRow = [&](const Job& row) {
            const std::function<std::optional<Job>()> load = [&] {
                const std::vector<Job> whole = row.payload.empty() ? m_tubes.withPayloads({row}) : std::vector{row};
                wasWanted = true;
                return whole.empty() ? std::nullopt : std::optional(m_offered[row.id] = whole.front());
            };
            return visit({row.id, row.queue, Terms::of(row).state == "ready", load}) && --left > 0;
        };
        std::erase_if(m_offered, [&](const auto& item) { return item.second.queue == queue; });
        if (!first || !offerRow(*first)) {
            return;
        }
        // Only jobs that no runner can take are worth a long search for what is behind them.
        for (JobId from = first->id + 1, count = nearIds; from - first->id <= (wasWanted ? nearIds : browsedIds);
             from += std::exchange(count, std::min(count * 4, mostIdsAtOnce))) {
            for (const Job& row : m_tubes.inspect(idRange(from, count))) {
                if (row.queue == queue && Terms::of(row).state == "ready" && !offerRow(row)) {
                    return;
                }
            }
        }
    }

    std::set<JobId> stillHeld(std::span<const Claim> claims) override {
        std::vector<JobId> ids(claims.size());
        std::ranges::transform(claims, ids.begin(), &Claim::id);
        std::set<JobId> ours;
        for (const Job& row : findAll(ids)) {
            // A lost connection ends a reservation. Until another worker takes the job, we may still delete it.
            if (const auto held = m_held.find(row.id); held != m_held.end() &&
                                                       held->second.attempts + 1 == row.attempts &&
                                                       held->second.payload == row.payload) {
                ours.insert(row.id);
            }
        }
        std::ranges::for_each(ids, [&](JobId id) { m_held.erase(ours.contains(id) ? 0 : id); });
        return ours;
    }

private:
    Message prepare(const NewJob& job) override {
        m_largestJob = m_largestJob > 0 ? m_largestJob : m_client.read("stats").figure("max-job-size");
        if (std::ssize(job.payload) > m_largestJob) {
            throw Error(
                cat("Its payload is larger than the server's limit of ", words::number(m_largestJob), " bytes."));
        }
        return {checkedTube(std::string(job.queue)), std::string(job.payload), job.availableAt};
    }

    std::string putCommand(const Terms& terms, Seconds delay, std::string_view payload) const {
        return cat("put ", terms.priority, ' ', std::clamp<Seconds>(delay, 0, longestSpan), ' ',
                   terms.timeToRun > 0 ? terms.timeToRun : m_settings.retryAfter, ' ', payload.size(), "\r\n", payload);
    }

    /// A job that a server short of memory has buried is stored all the same.
    static std::string refusalIn(const Reply& put) {
        return put.word == "INSERTED" || put.word == "BURIED" ? "" : cat("Beanstalkd refused it: ", put.word, '.');
    }

    Misses send(std::span<const Message> messages) override {
        std::vector<std::string> commands;
        for (const Message& message : messages) {
            commands.push_back("use " + message.queue);
            commands.push_back(putCommand({}, message.availableAt - m_settings.now(), message.payload));
        }
        commands.emplace_back("use default");
        const std::vector<Reply> replies = m_client.changeAll(commands);
        Misses misses;
        for (std::size_t index = 0; index < messages.size(); ++index) {
            if (std::string refusal = refusalIn(replies[(index * 2) + 1]); !refusal.empty()) {
                misses.emplace(index, std::move(refusal));
            }
        }
        return misses;
    }

    /// The attempts are the server's count of reservations, so the copy is reserved that often while it is delayed.
    /// Returns why the server refused it, if it did.
    std::string putCopy(const Job& row) {
        constexpr Seconds outOfReach = 30;
        const Terms terms = Terms::of(row);
        const Seconds delay = terms.state == "delayed" ? std::max<Seconds>(0, row.availableAt - m_settings.now()) : 0;
        const Reply put = m_client.changeAll({"use " + checkedTube(row.queue),
                                              putCommand(terms, row.attempts > 0 ? outOfReach : delay, row.payload),
                                              "use default"})[1];
        std::vector<std::string> commands;
        for (std::int64_t left = put.word == "INSERTED" ? row.attempts : 0; left > 0; --left) {
            const bool buries = left == 1 && terms.state == "buried";
            commands.push_back(cat("reserve-job ", put.number));
            commands.push_back(
                buries ? cat("bury ", put.number, ' ', terms.priority)
                       : cat("release ", put.number, ' ', terms.priority, ' ', left == 1 ? delay : outOfReach));
        }
        m_client.changeAll(commands);
        return refusalIn(put);
    }

    /// A server that was restarted gives out the same ids again, so the payload must match too.
    Misses changeUnchanged(std::span<const Job> rows, const std::function<const char*(std::size_t)>& commandFor,
                           Misses misses) {
        std::vector<JobId> ids(rows.size());
        std::ranges::transform(rows, ids.begin(), &Job::id);
        const std::vector<Job> present = findAll(ids);
        std::vector<std::string> commands;
        std::vector<std::size_t> positions;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const auto now = std::ranges::find(present, ids[index], &Job::id);
            if (now == present.end() || now->payload != rows[index].payload) {
                misses.emplace(index, goneReason);
            } else if (now->reservedAt || now->attempts != rows[index].attempts) {
                misses.emplace(index, now->reservedAt ? beingRun : changedReason);
            } else if (!misses.contains(index)) {
                commands.push_back(cat(commandFor(index), ' ', ids[index]));
                positions.push_back(index);
            }
        }
        const std::vector<Reply> replies = m_client.changeAll(commands);
        for (std::size_t index = 0; index < replies.size(); ++index) {
            if (replies[index].word == "NOT_FOUND") {
                misses.emplace(positions[index], changedReason);
            }
        }
        return misses;
    }

    void perform(Step step, std::span<const Order> orders) override {
        std::vector<std::string> commands;
        for (const auto& [id, seconds] : orders) {
            if (step == Step::Reserve) {
                reserveOffered(id);
            } else if (!m_held.contains(id)) {
                continue;
            } else if (step == Step::Renew) {
                commands.push_back(cat("touch ", id));
            } else if (step == Step::Release) {
                commands.push_back(cat("release ", id, ' ', Terms().priority, ' ', seconds));
            } else if (step == Step::Finish) {
                commands.push_back(cat("delete ", id));
            } else {
                giveBack(m_held.extract(id).mapped());
            }
        }
        m_client.changeAll(commands);
        if (step != Step::Reserve && step != Step::Renew) {
            std::ranges::for_each(orders, [&](Order order) { m_held.erase(order.id); });
        }
    }

    void reserveOffered(JobId id) {
        const Job& offered = m_offered.at(id);
        if (m_held.contains(id) && m_held.at(id).attempts == offered.attempts) {
            return;
        }
        const std::vector<Reply> replies = m_client.changeAll({cat("reserve-job ", id), cat("stats-job ", id)});
        if (replies[0].word == "RESERVED" && replies[1].figure("reserves") == offered.attempts + 1) {
            m_held[id] = offered;
            return;
        }
        loseClaim(id);
        if (replies[0].word == "RESERVED") {
            // Another worker ran and released it in the meantime, and its delay starts again.
            Job taken = offered;
            taken.attempts = replies[1].figure("reserves") - 1;
            taken.availableAt = m_settings.now() + replies[1].figure("delay");
            taken.storeData = Terms{"delayed", replies[1].figure("pri"), replies[1].figure("ttr")}.encode();
            giveBack(taken);
        }
    }

    /// No command takes a reservation back, so a copy with one fewer replaces the job.
    void giveBack(const Job& row) {
        m_client.change(putCopy(row).empty() ? cat("delete ", row.id)
                                             : cat("release ", row.id, ' ', Terms::of(row).priority, " 0"));
    }

    const Settings& m_settings;
    Client m_client;
    Tubes m_tubes{m_client, m_settings};
    std::int64_t m_largestJob = 0;
    /// As they were before we reserved them.
    std::map<JobId, Job> m_offered;
    std::map<JobId, Job> m_held;
};

} // namespace

std::unique_ptr<BrokerStore> makeJobStore(const net::Endpoint& endpoint, const Settings& settings, Access access,
                                          const std::stop_token& stop) {
    return std::make_unique<BeanstalkJobStore>(endpoint, settings, access, stop);
}

Inabilities inabilities() {
    return {{Ability::Move, std::string(cannotMove)}};
}

} // namespace qs::beanstalk
