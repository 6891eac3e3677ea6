#include "stores/sql/job_table.h"
#include "stores/sql/sql_stores.h"

namespace qs::sql {
namespace {

class SqlJobStore final : public JobTable<JobStore> {
public:
    using JobTable::JobTable;

    void count(const Moment& moment, CountsByQueue& counts) override {
        table().tally("queue, reserved_at, available_at", counts, [&](const Row& row, QueueCounts& queue) {
            const auto reservedAt = timeAt(row, 2);
            const UnixTime claimableAt = moment.claimableAt(reservedAt, timeAt(row, 3).value_or(0));
            if (claimableAt > moment.now) {
                ++(reservedAt ? queue.reserved : queue.delayed);
                queue.changesAt = std::min(queue.changesAt, claimableAt);
            } else {
                ++(reservedAt ? queue.expired : queue.ready);
                queue.waitingSince = std::min(queue.waitingSince.value_or(claimableAt), claimableAt);
            }
        });
    }

    JobId push(const NewJob& job) override {
        return database().insert(m_insert, {job.queue, job.payload, job.attempts, job.availableAt, job.createdAt});
    }

    void offer(const std::optional<std::string>& queue, JobId afterId,
               const std::function<bool(const Candidate&)>& visit) override {
        const Row* current = nullptr;
        const std::function<Job()> load = [&] { return toJob(*current); };
        const RowVisitor offerRow = [&](const Row& row) {
            current = &row;
            return visit({row.integer(0), row.text(1), timeAt(row, 4), timeAt(row, 5).value_or(0), load});
        };
        if (queue && table().isIndexedByQueue()) {
            database().query(m_offer + " AND queue = ? ORDER BY id", {afterId, *queue}, offerRow);
        } else {
            database().query(m_offer + " ORDER BY id", {afterId}, offerRow);
        }
    }

    bool reserve(const Job& job, UnixTime now) override {
        return database().execute(m_amend, {job.attempts + 1, now, job.id, job.attempts, job.reservedAt}) == 1;
    }

    bool amend(const Claim& claim, std::int64_t attempts, std::optional<UnixTime> reservedAt) override {
        return database().execute(m_amend, {attempts, reservedAt, claim.id, claim.attempts, claim.reservedAt}) == 1;
    }

    bool finish(const Claim& claim) override {
        return database().execute(m_finish, {claim.id, claim.attempts, claim.reservedAt}) == 1;
    }

private:
    static std::string columnList(Detail detail) {
        return cat("queue, ", detail == Detail::Columns ? "NULL" : "payload",
                   ", attempts, reserved_at, available_at, created_at");
    }

    std::string columnsFor(Detail detail) const override { return columnList(detail); }

    Job toJob(const Row& row) const override {
        return {.id = row.integer(0),
                .queue = row.string(1),
                .payload = row.string(2),
                .attempts = row.integer(3),
                .reservedAt = timeAt(row, 4),
                .availableAt = timeAt(row, 5).value_or(0),
                .createdAt = timeAt(row, 6).value_or(0)};
    }

    static constexpr std::string_view whereUnchanged =
        " WHERE id = ? AND attempts = ? AND reserved_at IS NOT DISTINCT FROM ?";
    const std::string m_insert =
        cat("INSERT INTO ", name(), " (queue, payload, attempts, available_at, created_at) VALUES (?, ?, ?, ?, ?)");
    const std::string m_offer = cat("SELECT id, ", columnList(Detail::Everything), " FROM ", name(), " WHERE id > ?");
    const std::string m_amend = cat("UPDATE ", name(), " SET attempts = ?, reserved_at = ?", whereUnchanged);
    const std::string m_finish = cat("DELETE FROM ", name(), whereUnchanged);
};

} // namespace

std::unique_ptr<JobStore> makeJobStore(Connection& connection, const Schema& schema) {
    return std::make_unique<SqlJobStore>(connection, schema.names.jobs);
}

} // namespace qs::sql
