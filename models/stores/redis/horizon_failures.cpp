#include "stores/redis/redis_stores.h"

namespace qs::redis {
namespace {

class HorizonFailureStore final : public FailureStore {
public:
    explicit HorizonFailureStore(HorizonRecords& horizon) : m_horizon(horizon) {}

    void scan(const Scan& scan, const SliceVisitor& visit) override {
        std::vector<std::string> uuids = allUuids();
        if (!scan.newestFirst) {
            std::ranges::reverse(uuids);
        }
        for (std::size_t start = 0; start < uuids.size(); start += sliceSize) {
            std::vector<Job> rows = rowsOf(std::span(uuids).subspan(start, std::min(sliceSize, uuids.size() - start)));
            std::erase_if(rows, [&](const Job& row) { return scan.queue && row.queue != scan.queue; });
            if (!rows.empty() && !visit(rows)) {
                return;
            }
        }
    }

    std::vector<Job> findAll(std::span<const JobId> ids) override {
        if (!std::ranges::all_of(ids, [&](JobId id) { return m_uuids.contains(id); })) {
            allUuids();
        }
        std::vector<std::string> uuids;
        for (const JobId id : ids) {
            if (const auto known = m_uuids.find(id); known != m_uuids.end()) {
                uuids.push_back(known->second);
            }
        }
        return rowsOf(uuids);
    }

    void count(const Moment& /*moment*/, CountsByQueue& counts) override {
        const auto tally = [&] {
            std::map<std::string, std::int64_t> byQueue;
            m_horizon.forEach(Horizon::List::Failed,
                              [&](Horizon::Record& record) { return ++byQueue[record.job.queue] > 0; });
            return byQueue;
        };
        for (const auto& [queue, failed] : m_counts.get(Freshness::Recent, tally)) {
            counts[queue].failed += failed;
        }
    }

    JobId lastId() override { return 0; }

    Misses removeAll(std::span<const Job> rows) override {
        std::ranges::for_each(rows, [&](const Job& row) { m_horizon.noteForgotten(row); });
        m_horizon.flush();
        return {};
    }

    Misses restore(std::span<const Job> rows) override {
        Misses misses;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            if (rowsOf({&rows[index].failure->uuid, 1}).empty()) {
                record(rows[index]);
            } else {
                misses.emplace(index, presentReason);
            }
        }
        return misses;
    }

    void record(const Job& failed) override {
        m_horizon.noteFailure(failed);
        m_horizon.flush();
    }

    std::optional<std::vector<JobId>> idsOfUuid(std::string_view uuid) override {
        const std::string wanted(uuid);
        return rowsOf({&wanted, 1}).empty() ? std::vector<JobId>() : std::vector{hashedJobId(uuid)};
    }

private:
    static constexpr std::size_t sliceSize = 100;

    /// Newest first.
    std::vector<std::string> allUuids() {
        constexpr std::int64_t pageSize = 2000;
        m_uuids.clear();
        std::vector<std::string> all;
        for (std::int64_t start = 0, read = pageSize; read == pageSize; start += pageSize) {
            const std::vector<std::string> page = m_horizon.uuidsIn(Horizon::List::Failed, start, pageSize);
            std::ranges::copy_if(page, std::back_inserter(all), [&](const std::string& uuid) {
                return m_uuids.emplace(hashedJobId(uuid), uuid).second;
            });
            read = std::ssize(page);
        }
        return all;
    }

    std::vector<Job> rowsOf(std::span<const std::string> uuids) {
        std::vector<Job> rows;
        for (Horizon::Record& record : m_horizon.read(Horizon::List::Failed, uuids)) {
            rows.push_back(std::move(record.job));
        }
        return rows;
    }

    HorizonRecords& m_horizon;
    std::unordered_map<JobId, std::string> m_uuids;
    Paced<std::map<std::string, std::int64_t>> m_counts;
};

} // namespace

std::unique_ptr<FailureStore> makeFailureStore(HorizonRecords& horizon) {
    return std::make_unique<HorizonFailureStore>(horizon);
}

} // namespace qs::redis
