#include "stores/mixed/joined_stores.h"

#include "base/text.h"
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
        if (!renames()) {
            m_failures.scan(scan, visit);
            return;
        }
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
        if (!renames()) {
            m_failures.count(moment, counts);
            return;
        }
        CountsByQueue found;
        m_failures.count(moment, found);
        Tally recorded;
        std::ranges::for_each(found, [&](const auto& queue) { recorded[queue.first] = queue.second.failed; });
        if (const JobId last = lastId(); recorded != m_recorded || last != m_lastId) {
            m_shown = asShown(recorded);
            m_recorded = std::move(recorded);
            m_lastId = last;
        }
        std::ranges::for_each(m_shown, [&](const auto& queue) { counts[queue.first].failed += queue.second; });
    }

    Misses removeAll(std::span<const Job> rows) override {
        if (!renames() && !m_horizon.records) {
            return m_failures.removeAll(rows);
        }
        const std::vector<Job> recorded = asRecorded(rows);
        return tellHorizon(recorded, m_failures.removeAll(recorded), &redis::HorizonRecords::noteForgotten);
    }

    Misses restore(std::span<const Job> rows) override {
        const std::vector<Job> recorded = asRecorded(rows);
        return tellHorizon(recorded, m_failures.restore(recorded), &redis::HorizonRecords::noteFailure);
    }

    void record(const Job& failed) override {
        Job recorded = failed;
        if (const Member* member = memberOf(failed); member && member->broker) {
            recorded.queue = member->broker->recordedName(failed.queue);
        }
        m_failures.record(recorded);
        tellHorizon({&recorded, 1}, {}, &redis::HorizonRecords::noteFailure);
    }

private:
    using Tally = std::map<std::string, std::int64_t>;

    static constexpr std::string_view renamedMark = "queue1:";

    bool renames() const { return m_members.size() > 1 || m_members.front().broker; }

    /// The table counts by queue alone, so with several connections its rows have to be read.
    Tally asShown(const Tally& recorded) {
        Tally shown;
        if (m_members.size() == 1) {
            std::ranges::for_each(
                recorded, [&](const auto& queue) { shown[shownName(m_members.front(), queue.first)] += queue.second; });
            return shown;
        }
        scan({.detail = Detail::Columns}, [&](const std::vector<Job>& rows) {
            std::ranges::for_each(rows, [&](const Job& row) { ++shown[row.queue]; });
            return true;
        });
        return shown;
    }

    const Member* memberOf(const Job& row) const {
        const auto found = std::ranges::find_if(
            m_members, [&](const Member& member) { return member.serves(row.failure->connection); });
        return found == m_members.end() ? nullptr : &*found;
    }

    static std::string shownName(const Member& member, const std::string& recorded) {
        return member.queuePrefix + (member.broker ? member.broker->nameOfRecorded(recorded) : recorded);
    }

    /// The recorded name travels with the row, because an undo can come while other connections are open.
    void show(Job& row) const {
        const Member* member = memberOf(row);
        if (std::string shown = member ? shownName(*member, row.queue) : row.queue; shown != row.queue) {
            row.storeData.insert(0, cat(renamedMark, toBase64(std::exchange(row.queue, std::move(shown))), ' '));
        }
    }

    static std::vector<Job> asRecorded(std::span<const Job> shown) {
        std::vector<Job> rows(shown.begin(), shown.end());
        for (Job& row : rows) {
            if (row.storeData.starts_with(renamedMark)) {
                const std::size_t end = row.storeData.find(' ');
                row.queue =
                    fromBase64(row.storeData.substr(renamedMark.size(), end - renamedMark.size())).value_or(row.queue);
                row.storeData.erase(0, end + 1);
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
    /// The last counts, and the state of the table that they are for.
    Tally m_shown;
    Tally m_recorded;
    JobId m_lastId = 0;
};

} // namespace

std::unique_ptr<FailureStore> joinFailures(FailureStore& failures, std::vector<Member> members, HorizonCopies horizon) {
    return std::make_unique<JoinedFailureStore>(failures, std::move(members), std::move(horizon));
}

} // namespace qs::mixed
