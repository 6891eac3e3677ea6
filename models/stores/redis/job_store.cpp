#include "stores/redis/redis_stores.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/outgoing.h"
#include "payload/payload.h"
#include "stores/redis/job_mover.h"
#include "stores/redis/payload_text.h"
#include "stores/redis/reservations.h"
#include "stores/redis/scripts.h"

namespace qs::redis {
namespace {

class RedisJobStore final : public BrokerStore {
public:
    RedisJobStore(Client& client, const std::string& prefix, const Settings& settings, Sightings& sightings,
                  HorizonRecords* horizon)
        : m_settings(settings),
          m_sightings(sightings),
          m_horizon{horizon, settings.connection},
          m_keys(client, prefix, settings) {}

    void scan(const Scan& scan, const SliceVisitor& visit) override { m_reader.scan(scan, visit); }
    std::vector<Job> findAll(std::span<const JobId> ids) override { return m_reader.findAll(ids); }
    void count(const Moment& moment, CountsByQueue& counts) override { m_keys.count(moment, counts); }
    JobId lastId() override { return 0; }

    Misses removeAll(std::span<const Job> rows) override {
        std::vector<Move> moves;
        std::ranges::transform(rows, std::back_inserter(moves), [](const Job& row) { return Move{row}; });
        return move(moves);
    }

    Misses place(std::span<const Placement> placements) override {
        std::vector<Move> moves;
        for (const Placement& placement : placements) {
            moves.push_back({*placement.row, std::string(placement.queue), placement.availableAt});
        }
        return move(moves);
    }

    Misses restore(std::span<const Job> rows) override {
        std::vector<JobId> ids;
        std::ranges::transform(rows, std::back_inserter(ids), [](const Job& row) { return idOfPayload(row.payload); });
        std::set<JobId> present;
        std::ranges::transform(findAll(ids), std::inserter(present, present.end()), &Job::id);
        Misses misses;
        std::vector<Addition> additions;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            if (present.contains(ids[index])) {
                misses.emplace(index, presentReason);
            } else {
                additions.push_back({rows[index].queue, rows[index].payload, Spot::of(rows[index])});
                m_horizon.note(HorizonRecords::Event::Pushed, rows[index].queue, rows[index].payload);
            }
        }
        add(additions);
        return misses;
    }

    void check() override { m_keys.sizeOf(m_settings.defaultQueue, Part::Ready); }

    std::vector<std::string> queuesToWork() override {
        const std::set<std::string>& names = m_keys.names(Freshness::Recent);
        return {names.begin(), names.end()};
    }

    bool refundsFreely() const override { return true; }

    void offer(const std::optional<std::string>& queue, JobId afterId, const Moment& moment,
               const CandidateVisitor& visit) override {
        m_reservations.offer(*queue, afterId == 0, moment, visit);
    }

    std::set<JobId> stillHeld(std::span<const Claim> claims) override { return m_reservations.stillHeld(claims); }

private:
    struct Addition {
        std::string_view queue;
        std::string_view payload;
        Spot spot;
    };

    Message prepare(const NewJob& job) override {
        // Laravel's script would take anything else off the list, and then fail.
        if (readEnvelope(job.payload).envelope.isNull()) {
            throw Error("Its payload is not a job's JSON, which Laravel would lose from a Redis queue.");
        }
        std::string payload = withField(job.payload, "attempts", cat(job.attempts));
        if (m_horizon.records) {
            payload = HorizonRecords::stamped(std::move(payload));
        }
        if (fieldOf(payload, "id").empty()) {
            payload = withField(payload, "id", cat('"', toQString(randomUuid()).remove(u'-').toStdString(), '"'));
        }
        const JobId id = idOfPayload(payload);
        return {std::string(job.queue), std::move(payload), job.availableAt, id, job.retried != nullptr};
    }

    Misses send(std::span<const Message> messages) override {
        const UnixTime now = m_settings.now();
        std::vector<Addition> additions;
        for (const Message& message : messages) {
            additions.push_back(
                {message.queue, message.payload,
                 message.availableAt > now ? Spot{Part::Delayed, 0, cat(message.availableAt)} : Spot()});
            m_horizon.note(message.isRetry ? HorizonRecords::Event::Retried : HorizonRecords::Event::Pushed,
                           message.queue, message.payload);
        }
        add(additions);
        return {};
    }

    void add(const std::vector<Addition>& additions) {
        // Written later, Horizon's record could overwrite what a worker has already made of it.
        m_horizon.flush();
        std::vector<ScriptStep> steps;
        steps.reserve(additions.size());
        for (const auto& [queue, payload, spot] : additions) {
            steps.push_back({std::string(queue),
                             {std::string(payload), spot.part == Part::Reserved ? "reserved" : "delayed", spot.score}});
        }
        const std::vector<Reply> indexes = runScript(m_keys, scripts::add, std::move(steps));
        for (std::size_t index = 0; index < additions.size(); ++index) {
            const auto& [queue, payload, spot] = additions[index];
            m_sightings.noteArrival(idOfPayload(payload), std::string(queue), spot.part, indexes[index].number);
        }
    }

    Misses move(const std::vector<Move>& moves) {
        const Misses misses = moveJobs(m_keys, m_reader, m_sightings, moves);
        for (std::size_t index = 0; index < moves.size(); ++index) {
            if (const Move& done = moves[index]; !misses.contains(index)) {
                m_horizon.note(done.queue ? HorizonRecords::Event::Pending : HorizonRecords::Event::Deleted,
                               done.queue.value_or(""), done.row.payload);
            }
        }
        try {
            m_horizon.flush();
        } catch (const StoreError&) {
            // The jobs have been changed, and the caller must hear which. Horizon's records expire by themselves.
            return misses;
        }
        return misses;
    }

    void perform(Step step, std::span<const Order> orders) override {
        if (step == Step::Reserve) {
            std::ranges::for_each(m_reservations.reserve(orders), [&](JobId id) { loseClaim(id); });
        } else {
            m_reservations.change(step, orders);
        }
    }

    const Settings& m_settings;
    Sightings& m_sightings;
    HorizonFeed m_horizon;
    QueueKeys m_keys;
    JobReader m_reader{m_keys, m_sightings};
    Reservations m_reservations{m_keys, m_reader, m_horizon};
};

} // namespace

std::unique_ptr<BrokerStore> makeJobStore(Client& client, const std::string& prefix, const Settings& settings,
                                          Sightings& sightings, HorizonRecords* horizon) {
    return std::make_unique<RedisJobStore>(client, prefix, settings, sightings, horizon);
}

} // namespace qs::redis
