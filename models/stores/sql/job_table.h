#pragma once

#include "base/text.h"
#include "stores/sql/sql_stores.h"

namespace qs::sql {

/// Reads a table with an `id` and a `queue` in short slices, because a long read holds up SQLite's writers.
class SlicedTable {
public:
    explicit SlicedTable(const Table& table);

    Connection& connection() const { return m_connection; }
    const std::string& quotedName() const { return m_quotedName; }
    bool isIndexedByQueue() const { return m_indexedByQueue; }

    /// Reads `id` and then `columns`. `take` returns false when its slice is full, `flush` to stop altogether.
    void read(const std::string& columns, const Scan& scan, const RowVisitor& take,
              const std::function<bool()>& flush) const;
    void readJobs(const std::string& columns, const Scan& scan, const std::function<Job(const Row&)>& toJob,
                  const SliceVisitor& visit) const;
    /// The first column is the queue.
    void tally(const std::string& columns, CountsByQueue& counts,
               const std::function<void(const Row&, QueueCounts&)>& add) const;
    JobId lastId() const;

private:
    struct IdRange {
        JobId after;
        JobId through;

        double size() const { return static_cast<double>(through) - static_cast<double>(after); }
    };

    JobId highestId() const;
    std::optional<JobId> idIn(const IdRange& range, bool highest) const;
    /// A narrowed statement may find nothing for a long way, so each one is given only so many ids.
    IdRange nextWindow(const IdRange& left, bool fromTheEnd) const;

    Connection& m_connection;
    std::string m_name;
    std::string m_quotedName;
    bool m_indexedByQueue;
};

/// The part of a job list that `jobs` and `failed_jobs` share.
template <typename Interface>
class JobTable : public Interface {
public:
    explicit JobTable(const Table& described) : m_table(described) {}

    void scan(const Scan& scan, const SliceVisitor& visit) override {
        Scan suited = scan;
        if (suited.narrowing) {
            suited.narrowing->inException &= std::is_same_v<Interface, FailureStore>;
        }
        m_table.readJobs(columnsFor(scan.detail), suited, [this](const Row& row) { return toJob(row); }, visit);
    }

    std::optional<Job> find(JobId id) override {
        return database().first(cat("SELECT id, ", columnsFor(Detail::Everything), " FROM ", name(), " WHERE id = ?",
                                    database().lockClause()),
                                {id}, [this](const Row& row) { return toJob(row); });
    }

    JobId lastId() override { return m_table.lastId(); }

    bool remove(JobId id) override {
        return database().execute(cat("DELETE FROM ", name(), " WHERE id = ?"), {id}) == 1;
    }

protected:
    /// The same number of columns for every detail, after `id`.
    virtual std::string columnsFor(Detail detail) const = 0;
    virtual Job toJob(const Row& row) const = 0;

    const SlicedTable& table() const { return m_table; }
    Connection& database() const { return m_table.connection(); }
    const std::string& name() const { return m_table.quotedName(); }

private:
    SlicedTable m_table;
};

} // namespace qs::sql
