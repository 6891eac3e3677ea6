#include "stores/redis/job_mover.h"

#include "base/text.h"
#include "stores/broker_store.h"
#include "stores/redis/payload_text.h"
#include "stores/redis/scripts.h"

#include <algorithm>

namespace qs::redis {
namespace {

class JobMover {
public:
    JobMover(QueueKeys& keys, JobReader& reader, Sightings& sightings, std::vector<Move> moves)
        : m_keys(keys), m_reader(reader), m_sightings(sightings), m_moves(std::move(moves)) {}

    Misses run() {
        constexpr int mostRounds = 4;
        std::vector<std::size_t> open;
        for (std::size_t index = 0; index < m_moves.size(); ++index) {
            if (crossesSlots(m_moves[index])) {
                m_misses.emplace(index,
                                 "In a cluster, a job moves atomically only between queues with the same hash tag.");
            } else if (!isInPlace(m_moves[index])) {
                open.push_back(index);
            }
        }
        for (int round = 0; round < mostRounds && !open.empty(); ++round) {
            open = findAgain(attempt(std::move(open)));
        }
        for (const std::size_t index : open) {
            m_misses.emplace(index, "Workers are moving its queue too quickly.");
        }
        return std::move(m_misses);
    }

private:
    /// By how many places a list may have shifted since it was read.
    static constexpr std::int64_t slack = 300;

    struct List {
        std::int64_t size = 0;
        /// How many places nearer to the head the next job should be by now.
        std::int64_t shift = 0;
    };

    bool crossesSlots(const Move& move) const {
        return move.queue && m_keys.client().isCluster() &&
               slotOf(m_keys.keyOf(*move.queue, Part::Ready)) != slotOf(m_keys.keyOf(move.row.queue, Part::Ready));
    }

    std::string targetOf(const Move& move) const {
        return !move.queue ? "" : move.availableAt <= m_now ? "ready" : cat(move.availableAt);
    }

    bool isInPlace(const Move& move) const {
        return move.queue == move.row.queue && Spot::of(move.row).part == Part::Ready && targetOf(move) == "ready";
    }

    ScriptStep stepFor(const Move& move, const char* from, std::string where, std::int64_t span) const {
        return {move.row.queue,
                {move.row.payload, from, std::move(where), cat(span), targetOf(move)},
                0,
                move.queue == move.row.queue ? "" : move.queue.value_or("")};
    }

    /// Returns those that were not where they had been seen.
    std::vector<std::size_t> attempt(std::vector<std::size_t> open) {
        std::vector<Spot> spots(m_moves.size());
        std::ranges::for_each(open, [&](std::size_t index) { spots[index] = Spot::of(m_moves[index].row); });
        std::ranges::stable_sort(open, {}, [&](std::size_t index) { return spots[index].index; });
        std::map<std::string, List> lists;
        for (const std::size_t index : open) {
            const Move& move = m_moves[index];
            const Spot& spot = spots[index];
            if (spot.part != Part::Ready) {
                add(index, stepFor(move, spot.part == Part::Delayed ? "delayed" : "reserved", spot.score, 0));
                continue;
            }
            const auto [list, isNew] = lists.try_emplace(move.row.queue);
            list->second.size = isNew ? m_keys.sizeOf(move.row.queue, Part::Ready) : list->second.size;
            takeFromList(index, spot.index, list->second);
        }
        flush();
        return std::exchange(m_notFound, {});
    }

    void takeFromList(std::size_t index, std::int64_t seenAt, List& list) {
        const Move& move = m_moves[index];
        const std::int64_t fromHead = std::max<std::int64_t>(0, seenAt - list.shift);
        const std::int64_t fromTail = std::max<std::int64_t>(0, --list.size - fromHead);
        if (const std::int64_t distance = std::min(fromHead, fromTail); distance < scriptReach) {
            ScriptStep step = stepFor(move, distance == fromHead ? "head" : "tail", "", distance + slack);
            step.cost = distance * 2;
            add(index, std::move(step));
            ++list.shift;
            return;
        }
        flush();
        const std::int64_t span = std::min(slack, pageSizeAfter({&move.row, 1}));
        const Reply result = runScript(m_keys, scripts::take, {stepFor(move, "middle", cat(fromHead), span)}).front();
        if (result.items.empty()) {
            m_notFound.push_back(index);
            return;
        }
        list.shift = seenAt - result[1].number;
        if (const auto seen = m_sightings.of(move.row.id)) {
            m_sightings.note(idOfPayload(result[0].text), move.row.queue, Part::Ready, seen->turn);
        }
    }

    void add(std::size_t index, ScriptStep step) {
        m_steps.push_back(std::move(step));
        m_stepOwners.push_back(index);
    }

    void flush() {
        const std::vector<Reply> results = runScript(m_keys, scripts::take, std::exchange(m_steps, {}));
        for (std::size_t step = 0; step < results.size(); ++step) {
            if (results[step].number == 0) {
                m_notFound.push_back(m_stepOwners[step]);
            }
        }
        m_stepOwners.clear();
    }

    /// Returns those that have only shifted within their list.
    std::vector<std::size_t> findAgain(const std::vector<std::size_t>& lost) {
        std::vector<JobId> ids(lost.size());
        std::ranges::transform(lost, ids.begin(), [&](std::size_t index) { return m_moves[index].row.id; });
        const std::vector<Job> found = m_reader.findAll(ids);
        std::vector<std::size_t> shifted;
        for (const std::size_t index : lost) {
            Job& row = m_moves[index].row;
            const auto now = std::ranges::find(found, row.id, &Job::id);
            if (now != found.end() && now->payload == row.payload && now->queue == row.queue &&
                Spot::of(*now).part == Part::Ready && Spot::of(row).part == Part::Ready) {
                row.storeData = now->storeData;
                shifted.push_back(index);
            } else {
                m_misses.emplace(index, now == found.end() ? goneReason : changedReason);
            }
        }
        return shifted;
    }

    QueueKeys& m_keys;
    JobReader& m_reader;
    Sightings& m_sightings;
    std::vector<Move> m_moves;
    UnixTime m_now = m_keys.settings().now();
    std::vector<ScriptStep> m_steps;
    std::vector<std::size_t> m_stepOwners;
    std::vector<std::size_t> m_notFound;
    Misses m_misses;
};

} // namespace

Misses moveJobs(QueueKeys& keys, JobReader& reader, Sightings& sightings, std::vector<Move> moves) {
    return JobMover(keys, reader, sightings, std::move(moves)).run();
}

} // namespace qs::redis
