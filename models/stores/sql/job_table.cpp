#include "stores/sql/job_table.h"

#include <thread>

namespace qs::sql {

using namespace std::chrono_literals;

namespace {

/// It lets through at least what the filter does, whatever the column's type and collation. To LIKE a `_` in the
/// marker is a wildcard, which only widens it. PostgreSQL's strpos() is much quicker than its LIKE.
std::string narrowingClause(const Narrowing& narrowing, Driver driver, std::vector<Param>& values,
                            const std::string& pattern) {
    std::vector<std::string> tests{"1 = 0"};
    const auto add = [&](std::string_view column) {
        tests.push_back(
            driver == Driver::Postgres
                ? cat("strpos(lower(", column, "::text COLLATE \"C\"), ?) > 0")
                : cat("CONVERT(", column, " USING utf8mb4) COLLATE utf8mb4_general_ci LIKE CONCAT('%', ?, '%')"));
        values.emplace_back(pattern);
    };
    for (const auto& [column, wanted] : {std::pair{"queue", narrowing.inQueue},
                                         {"payload", narrowing.inPayload},
                                         {"exception", narrowing.inException}}) {
        if (wanted) {
            add(column);
        }
    }
    if (narrowing.inPayload) {
        tests.push_back(driver == Driver::Postgres
                            ? cat("strpos(payload::text COLLATE \"C\", '", Narrowing::ciphertextStart, "') > 0")
                            : cat("CAST(payload AS BINARY) LIKE '%", Narrowing::ciphertextStart, "%'"));
    }
    return cat(" AND (", join(tests, " OR "), ')');
}

struct Slice {
    /// Empty when the statement ran to its end.
    std::optional<JobId> lastId;
    bool overdue = false;
};

Slice readSlice(Connection& connection, const std::string& statement, Params values, std::size_t serverRows,
                const RowVisitor& take) {
    constexpr auto longestRead = 20ms;
    const auto deadline = Steady::now() + longestRead;
    const bool server = connection.isServer();
    Slice slice;
    std::size_t rows = 0;
    connection.query(statement, values, [&](const Row& row) {
        slice.overdue = ++rows % 64 == 0 && !server && Steady::now() > deadline;
        const bool full = !take(row);
        if (server ? rows == serverRows : full || slice.overdue) {
            slice.lastId = row.integer(0);
        }
        return !slice.lastId;
    });
    return slice;
}

} // namespace

SlicedTable::SlicedTable(const Table& table)
    : m_connection(table.connection),
      m_name(table.name),
      m_quotedName(table.quotedName()),
      m_indexedByQueue(m_connection.hasIndexOn(m_name, "queue")) {}

void SlicedTable::read(const std::string& columns, const Scan& scan, const RowVisitor& take,
                       const std::function<bool()>& flush) const {
    // SQLite hands out rows one by one, and is stopped when a slice is full. A server sends all that it is asked for.
    const std::size_t serverRows = scan.detail == Detail::Columns ? 5000 : 400;
    const bool server = m_connection.isServer();
    // Without an index, one step could pass over the whole table.
    const bool byQueue = scan.queue && m_indexedByQueue;
    // In this process, testing a row is quicker than LIKE. From a server, it is the sending that costs.
    const bool narrowed = server && scan.narrowing;
    const std::string pattern =
        narrowed ? QByteArray::fromStdString(scan.narrowing->marker).toLower().toStdString() : "";
    std::vector<Param> values{JobId{0}, JobId{0}};
    if (byQueue) {
        values.emplace_back(*scan.queue);
    }
    const std::string statement = cat(
        "SELECT id, ", columns, " FROM ", m_quotedName, " WHERE id > ? AND id <= ?", byQueue ? " AND queue = ?" : "",
        narrowed ? narrowingClause(*scan.narrowing, m_connection.driver(), values, pattern) : "", " ORDER BY id",
        scan.newestFirst ? " DESC" : "", server ? cat(" LIMIT ", serverRows) : "");
    IdRange left{std::numeric_limits<std::int32_t>::min(), highestId()};
    if (scan.progress) {
        left.after = idIn(left, false).value_or(left.through + 1) - 1;
    }
    const double all = left.size();
    while (left.after < left.through) {
        const IdRange asked = narrowed ? nextWindow(left, scan.newestFirst) : left;
        values[0] = asked.after;
        values[1] = asked.through;
        const Slice slice = readSlice(m_connection, statement, Params(values), serverRows, take);
        if (scan.newestFirst) {
            left.through = slice.lastId ? *slice.lastId - 1 : asked.after;
        } else {
            left.after = slice.lastId.value_or(asked.through);
        }
        if (!flush()) {
            return;
        }
        if (scan.progress) {
            scan.progress(1 - (left.size() / all));
        }
        if (slice.overdue) {
            std::this_thread::sleep_for(500us);
        }
    }
}

std::optional<JobId> SlicedTable::idIn(const IdRange& range, bool highest) const {
    return m_connection.scalar(cat("SELECT id FROM ", m_quotedName, " WHERE id > ? AND id <= ? ORDER BY id",
                                   highest ? " DESC" : "", " LIMIT 1"),
                               {range.after, range.through});
}

SlicedTable::IdRange SlicedTable::nextWindow(const IdRange& left, bool fromTheEnd) const {
    constexpr JobId width = 20'000;
    const auto start = idIn(left, fromTheEnd);
    if (!start || left.size() <= width) {
        return left;
    }
    return fromTheEnd ? IdRange{std::max(left.after, *start - width), *start}
                      : IdRange{*start - 1, *start + std::min(left.through - *start, width)};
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
