#include "stores/sql/editable_table.h"

namespace qs::sql {
namespace {

std::int64_t mostAttemptsIn(const Table& table) {
    const std::string& type = table.columns.at("attempts");
    if (!table.connection.isServer()) {
        return std::numeric_limits<std::int64_t>::max() - 1;
    }
    return type == "tinyint" ? 255 : type == "smallint" ? 32'767 : std::numeric_limits<std::int32_t>::max();
}

class SqlJobStore final : public EditableTable<JobStore> {
public:
    explicit SqlJobStore(const Table& described)
        : EditableTable(described, {"queue", "payload", "attempts", "reserved_at", "available_at", "created_at"}),
          m_mostAttempts(mostAttemptsIn(described)) {}

    void count(const Moment& moment, CountsByQueue& counts) override {
        if (!database().isServer()) {
            table().tally("queue, reserved_at, available_at", counts, [&](const Row& row, QueueCounts& queue) {
                const auto reservedAt = timeAt(row, 2);
                addJobs(queue, moment, reservedAt.has_value(),
                        moment.claimableAt(reservedAt, timeAt(row, 3).value_or(0)), 1);
            });
            return;
        }
        const std::string claimableAt = cat("coalesce(reserved_at + ", moment.retryAfter, ", available_at)");
        const std::string statement =
            cat("SELECT queue, CASE WHEN reserved_at IS NULL THEN 0 ELSE 1 END, CASE WHEN ", claimableAt, " > ",
                moment.now, " THEN 0 ELSE 1 END, min(", claimableAt, "), count(*) FROM ", name(), " GROUP BY 1, 2, 3");
        database().query(statement, {}, [&](const Row& row) {
            addJobs(counts[row.string(0)], moment, row.integer(1) == 1, row.integer(3), row.integer(4));
            return true;
        });
    }

    JobId push(const NewJob& job) override {
        return database().insert(m_insert, {job.queue, job.payload, job.attempts, job.availableAt, job.createdAt});
    }

    Misses pushAll(std::span<const NewJob> jobs) override {
        std::vector<Param> values;
        for (const NewJob& job : jobs) {
            values.insert(values.end(), {job.queue, job.payload, job.attempts, job.availableAt, job.createdAt});
        }
        insertRows(database(), name(), {"queue", "payload", "attempts", "available_at", "created_at"}, values);
        return {};
    }

    Misses place(std::span<const Placement> placements) override {
        std::map<std::pair<std::string_view, UnixTime>, std::vector<JobId>> idsByPlace;
        for (const Placement& placement : placements) {
            idsByPlace[{placement.queue, placement.availableAt}].push_back(placement.row->id);
        }
        for (const auto& [where, ids] : idsByPlace) {
            database().execute(
                cat("UPDATE ", name(), " SET queue = ?, available_at = ?, reserved_at = NULL", whereIdIn(ids)),
                {where.first, where.second});
        }
        return {};
    }

    void offer(const std::optional<std::string>& queue, JobId afterId, const Moment& moment,
               const CandidateVisitor& visit) override {
        if (database().isServer()) {
            offerInChunks(queue, afterId, moment, visit);
            return;
        }
        const Row* current = nullptr;
        const std::function<std::optional<Job>()> load = [&] { return toJob(*current); };
        select(Detail::Everything, queue, afterId, "", [&](const Row& row) {
            current = &row;
            return visit(
                {row.integer(0), row.text(1), moment.isClaimable(timeAt(row, 4), timeAt(row, 5).value_or(0)), load});
        });
    }

    std::int64_t mostAttempts() const override { return m_mostAttempts; }

    std::set<JobId> stillHeld(std::span<const Claim> claims) override {
        std::unordered_map<JobId, const Claim*> byId;
        std::vector<JobId> ids;
        for (const Claim& claim : claims) {
            byId[ids.emplace_back(claim.id)] = &claim;
        }
        std::set<JobId> held;
        if (!ids.empty()) {
            database().query(
                cat("SELECT id, attempts, reserved_at FROM ", name(), whereIdIn(ids), database().lockClause()), {},
                [&](const Row& row) {
                    if (byId.at(row.integer(0))->matches(row.integer(1), timeAt(row, 2))) {
                        held.insert(row.integer(0));
                    }
                    return true;
                });
        }
        return held;
    }

    void reserve(std::span<const JobId> ids, UnixTime now) override {
        change(cat("UPDATE ", name(), " SET attempts = attempts + 1, reserved_at = ", now), ids);
    }
    void renew(std::span<const JobId> ids, UnixTime now) override {
        change(cat("UPDATE ", name(), " SET reserved_at = ", now), ids);
    }
    void finish(std::span<const JobId> ids) override { change("DELETE FROM " + name(), ids); }

    void refund(std::span<const JobId> ids, bool endReservation) override {
        change(cat("UPDATE ", name(), " SET attempts = attempts - 1", endReservation ? ", reserved_at = NULL" : ""),
               ids);
    }

private:
    static void addJobs(QueueCounts& queue, const Moment& moment, bool reserved, UnixTime firstClaimableAt,
                        std::int64_t jobs) {
        if (firstClaimableAt > moment.now) {
            (reserved ? queue.reserved : queue.delayed) += jobs;
            queue.changesAt = std::min(queue.changesAt, firstClaimableAt);
        } else {
            (reserved ? queue.expired : queue.ready) += jobs;
            queue.waitingSince = std::min(queue.waitingSince.value_or(firstClaimableAt), firstClaimableAt);
        }
    }

    void change(const std::string& statement, std::span<const JobId> ids) {
        if (!ids.empty()) {
            database().execute(statement + whereIdIn(ids));
        }
    }

    void select(Detail detail, const std::optional<std::string>& queue, JobId afterId, const std::string& limit,
                const RowVisitor& visit) {
        const std::string start = cat("SELECT id, ", columnsFor(detail), " FROM ", name(), " WHERE id > ?");
        if (queue && table().isIndexedByQueue()) {
            database().query(cat(start, " AND queue = ? ORDER BY id", limit), {afterId, *queue}, visit);
        } else {
            database().query(cat(start, " ORDER BY id", limit), {afterId}, visit);
        }
    }

    /// Looks without locks or payloads, and then locks by primary key only rows that are wanted, more at each step.
    void offerInChunks(const std::optional<std::string>& queue, JobId afterId, const Moment& moment,
                       const CandidateVisitor& visit) {
        constexpr std::size_t mostRows = 512;
        std::size_t rowsToLock = 2;
        // Asked for one queue, a planner whose statistics predate a flood sorts the whole flood for each chunk.
        // So this walks the primary key, and turns to the queue's index only where the queue's rows are rare.
        bool sparse = false;
        for (std::size_t rowsToSee = 8;; rowsToSee = std::min(rowsToSee * 8, mostRows)) {
            std::vector<Job> seen;
            select(Detail::Columns, sparse ? queue : std::nullopt, afterId, cat(" LIMIT ", rowsToSee),
                   [&](const Row& row) {
                       seen.push_back(toJob(row));
                       return true;
                   });
            std::map<JobId, std::optional<Job>> locked;
            auto current = seen.begin();
            const std::function<std::optional<Job>()> load = [&] {
                if (!locked.contains(current->id)) {
                    locked = lockClaimable({current, seen.end()}, rowsToLock, moment);
                    rowsToLock = std::min(rowsToLock * 4, mostRows);
                }
                return std::move(locked.at(current->id));
            };
            for (; current != seen.end(); afterId = current++->id) {
                if (!visit({current->id, current->queue, moment.isClaimable(current->reservedAt, current->availableAt),
                            load})) {
                    return;
                }
            }
            if (seen.size() < rowsToSee) {
                return;
            }
            sparse = queue && (sparse || std::ranges::count(seen, *queue, &Job::queue) == 0);
        }
    }

    /// A row that another worker has got to first maps to nothing.
    std::map<JobId, std::optional<Job>> lockClaimable(std::span<const Job> seen, std::size_t most,
                                                      const Moment& moment) {
        std::map<JobId, std::optional<Job>> locked;
        std::vector<JobId> ids;
        for (auto job = seen.begin(); job != seen.end() && ids.size() < most; ++job) {
            if (moment.isClaimable(job->reservedAt, job->availableAt)) {
                locked[ids.emplace_back(job->id)] = std::nullopt;
            }
        }
        database().query(cat("SELECT id, ", columnsFor(Detail::Everything), " FROM ", name(), whereIdIn(ids),
                             database().lockClause(true)),
                         {}, [&](const Row& row) {
                             if (Job job = toJob(row); moment.isClaimable(job.reservedAt, job.availableAt)) {
                                 locked[row.integer(0)] = std::move(job);
                             }
                             return true;
                         });
        return locked;
    }

    std::string columnsFor(Detail detail) const override {
        return cat("queue, ", detail == Detail::Columns ? "NULL" : "payload",
                   ", attempts, reserved_at, available_at, created_at");
    }

    void appendExact(const Job& row, std::vector<Param>& values) const override {
        values.insert(values.end(),
                      {row.queue, row.payload, row.attempts, row.reservedAt, row.availableAt, row.createdAt});
    }

    Job toJob(const Row& row) const override {
        return {.id = row.integer(0),
                .queue = row.string(1),
                .payload = row.string(2),
                .attempts = row.integer(3),
                .reservedAt = timeAt(row, 4),
                .availableAt = timeAt(row, 5).value_or(0),
                .createdAt = timeAt(row, 6).value_or(0)};
    }

    std::int64_t m_mostAttempts;
    const std::string m_insert =
        cat("INSERT INTO ", name(), " (queue, payload, attempts, available_at, created_at) VALUES (?, ?, ?, ?, ?)");
};

} // namespace

std::unique_ptr<JobStore> makeJobStore(const Table& table) {
    return std::make_unique<SqlJobStore>(table);
}

} // namespace qs::sql
