#include "stores/mixed/joined_stores.h"

#include "stores/redis/horizon_records.h"

namespace qs::mixed {
namespace {

class JoinedFailureStore final : public FailureStore {
public:
    JoinedFailureStore(FailureStore& failures, std::vector<Member> members, HorizonCopies horizon)
        : m_failures(failures), m_members(std::move(members)), m_horizon(std::move(horizon)) {}

    bool joinsTransaction() const override { return m_failures.joinsTransaction(); }
    JobId lastId() override { return m_failures.lastId(); }
    std::optional<std::vector<JobId>> idsOfUuid(std::string_view uuid) override { return m_failures.idsOfUuid(uuid); }

    void scan(const Scan& scan, const SliceVisitor& visit) override {
        Scan all = scan;
        all.queue.reset();
        m_failures.scan(all, [&](std::vector<Job>& rows) {
            std::ranges::for_each(rows, [&](Job& row) { show(row); });
            std::erase_if(rows, [&](const Job& row) { return scan.queue && row.queue != scan.queue; });
            return rows.empty() || visit(rows);
        });
    }

    std::optional<Job> find(JobId id) override {
        auto row = m_failures.find(id);
        if (row) {
            show(*row);
        }
        return row;
    }

    std::vector<Job> findAll(std::span<const JobId> ids) override {
        std::vector<Job> rows = m_failures.findAll(ids);
        std::ranges::for_each(rows, [&](Job& row) { show(row); });
        return rows;
    }

    void count(const Moment& moment, CountsByQueue& counts) override {
        if (m_members.size() > 1) {
            scan({.detail = Detail::Columns}, [&](const std::vector<Job>& rows) {
                std::ranges::for_each(rows, [&](const Job& row) { ++counts[row.queue].failed; });
                return true;
            });
            return;
        }
        // The table can count by itself when the connection makes no difference to the name.
        CountsByQueue recorded;
        m_failures.count(moment, recorded);
        for (const auto& [queue, found] : recorded) {
            counts[shownName(m_members.front(), queue)].failed += found.failed;
        }
    }

    bool remove(JobId id) override {
        const std::vector<Job> rows = findAll({&id, 1});
        return !rows.empty() && removeAll(rows).empty();
    }

    Misses removeAll(std::span<const Job> rows) override {
        const std::vector<Job> recorded = asRecorded(rows);
        return tellHorizon(recorded, m_failures.removeAll(recorded), &redis::HorizonRecords::noteForgotten);
    }

    Misses restore(std::span<const Job> rows) override {
        const std::vector<Job> recorded = asRecorded(rows);
        return tellHorizon(recorded, m_failures.restore(recorded), &redis::HorizonRecords::noteFailure);
    }

    void record(const Job& failed) override {
        const std::vector<Job> recorded = asRecorded({&failed, 1});
        m_failures.record(recorded.front());
        tellHorizon(recorded, {}, &redis::HorizonRecords::noteFailure);
    }

private:
    const Member* memberOf(const Job& row) const {
        const auto found = std::ranges::find_if(
            m_members, [&](const Member& member) { return member.serves(row.failure->connection); });
        return found == m_members.end() ? nullptr : &*found;
    }

    static std::string shownName(const Member& member, const std::string& recorded) {
        return member.queuePrefix + (member.broker ? member.broker->nameOfRecorded(recorded) : recorded);
    }

    void show(Job& row) const {
        if (const Member* member = memberOf(row)) {
            row.queue = shownName(*member, row.queue);
        }
    }

    std::vector<Job> asRecorded(std::span<const Job> shown) const {
        std::vector<Job> rows(shown.begin(), shown.end());
        for (Job& row : rows) {
            if (const Member* member = memberOf(row)) {
                row.queue.erase(0, row.queue.starts_with(member->queuePrefix) ? member->queuePrefix.size() : 0);
                row.queue = member->broker ? member->broker->recordedName(row.queue) : row.queue;
            }
        }
        return rows;
    }

    /// Before the table's commit, which therefore does not happen if Horizon cannot be told.
    Misses tellHorizon(std::span<const Job> rows, Misses misses,
                       void (redis::HorizonRecords::*note)(const Job&)) const {
        if (!m_horizon.records) {
            return misses;
        }
        for (std::size_t index = 0; index < rows.size(); ++index) {
            if (m_horizon.connections.contains(rows[index].failure->connection) && !misses.contains(index)) {
                (m_horizon.records->*note)(rows[index]);
            }
        }
        m_horizon.records->flush();
        return misses;
    }

    FailureStore& m_failures;
    std::vector<Member> m_members;
    HorizonCopies m_horizon;
};

} // namespace

std::unique_ptr<FailureStore> joinFailures(FailureStore& failures, std::vector<Member> members, HorizonCopies horizon) {
    return std::make_unique<JoinedFailureStore>(failures, std::move(members), std::move(horizon));
}

} // namespace qs::mixed
