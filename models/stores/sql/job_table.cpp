#include "stores/sql/job_table.h"

#include <thread>

namespace qs::sql {

using namespace std::chrono_literals;

SlicedTable::SlicedTable(const Table& table)
    : m_connection(table.connection),
      m_name(table.name),
      m_quotedName(table.quotedName()),
      m_indexedByQueue(m_connection.hasIndexOn(m_name, "queue")) {}

void SlicedTable::read(const std::string& columns, const Scan& scan, const RowVisitor& take,
                       const std::function<bool()>& flush) const {
    constexpr auto longestRead = 20ms;
    // SQLite hands out rows one by one, and is stopped when a slice is full. A server sends all that it is asked for.
    const std::size_t serverRows = scan.detail == Detail::Columns ? 5000 : 400;
    const bool server = m_connection.isServer();
    // Without an index, one step could pass over the whole table.
    const bool byQueue = scan.queue && m_indexedByQueue;
    const std::string statement = cat("SELECT id, ", columns, " FROM ", m_quotedName, " WHERE id > ? AND id <= ?",
                                      byQueue ? " AND queue = ?" : "", " ORDER BY id", scan.newestFirst ? " DESC" : "",
                                      server ? cat(" LIMIT ", serverRows) : "");
    JobId after = std::numeric_limits<std::int32_t>::min();
    JobId through = highestId();
    for (bool more = true; more;) {
        more = false;
        const auto deadline = Steady::now() + longestRead;
        bool overdue = false;
        std::size_t rows = 0;
        const RowVisitor visit = [&](const Row& row) {
            overdue = ++rows % 64 == 0 && !server && Steady::now() > deadline;
            const bool full = !take(row);
            more = server ? rows == serverRows : full || overdue;
            if (more) {
                (scan.newestFirst ? through : after) = row.integer(0) - (scan.newestFirst ? 1 : 0);
            }
            return !more;
        };
        if (byQueue) {
            m_connection.query(statement, {after, through, *scan.queue}, visit);
        } else {
            m_connection.query(statement, {after, through}, visit);
        }
        more = flush() && more;
        if (overdue) {
            std::this_thread::sleep_for(500us);
        }
    }
}

void SlicedTable::readJobs(const std::string& columns, const Scan& scan, const std::function<Job(const Row&)>& toJob,
                           const SliceVisitor& visit) const {
    // Small enough to stay in the processor's cache until it is decoded.
    constexpr std::size_t sliceBytes = 512'000;
    std::vector<Job> slice;
    std::size_t bytes = 0;
    const auto take = [&](const Row& row) {
        const Job& job = slice.emplace_back(toJob(row));
        bytes += sizeof job + job.payload.size() + (job.failure ? job.failure->exception.size() : 0);
        return bytes < sliceBytes;
    };
    read(columns, scan, take, [&] {
        const bool wanted = slice.empty() || visit(slice);
        slice.clear();
        bytes = 0;
        return wanted;
    });
}

void SlicedTable::tally(const std::string& columns, CountsByQueue& counts,
                        const std::function<void(const Row&, QueueCounts&)>& add) const {
    std::unordered_map<std::string_view, QueueCounts*> known;
    const auto take = [&](const Row& row) {
        auto found = known.find(row.text(1));
        if (found == known.end()) {
            auto& [queue, entry] = *counts.try_emplace(row.string(1)).first;
            found = known.emplace(queue, &entry).first;
        }
        add(row, *found->second);
        return true;
    };
    read(columns, {}, take, [] { return true; });
}

JobId SlicedTable::lastId() const {
    return std::max(highestId(), m_connection.lastSequenceValue(m_name).value_or(0));
}

JobId SlicedTable::highestId() const {
    return m_connection.scalar(cat("SELECT max(id) FROM ", m_quotedName)).value_or(0);
}

} // namespace qs::sql
