#include "stores/sql/sql_stores.h"

#include "base/error.h"
#include "base/text.h"
#include "php/json.h"

namespace qs::sql {
namespace {

class SqlBatchStore final : public BatchStore {
public:
    explicit SqlBatchStore(const Table& table) : m_database(table.connection), m_table(table.quotedName()) {}

    std::vector<Batch> all() override {
        constexpr std::size_t sliceRows = 2000;
        std::vector<Batch> batches;
        for (std::size_t before = 0; before == 0 || batches.size() == before;) {
            const std::string after = batches.empty() ? "" : batches.back().id;
            before = batches.size() + sliceRows;
            std::ranges::move(m_database.collect(cat(select("NULL"), " WHERE id > ? ORDER BY id LIMIT ", sliceRows),
                                                 {after}, toBatch),
                              std::back_inserter(batches));
        }
        std::ranges::reverse(batches);
        return batches;
    }

    std::int64_t countUnfinished() override {
        // As in timeAt().
        const std::string_view orImported = m_database.isServer() ? "" : " OR finished_at NOT GLOB '[0-9]*'";
        return m_database
            .scalar(cat("SELECT count(*) FROM ", m_table, " WHERE (finished_at IS NULL", orImported,
                        ") AND total_jobs > 0"))
            .value_or(0);
    }

    std::optional<Batch> find(std::string_view id) override {
        return m_database.first(cat(select("options"), " WHERE id = ?", m_database.lockClause()), {id}, toBatch);
    }

    void create(const Batch& batch) override {
        Batch stored = batch;
        stored.options = m_database.driver() == Driver::Postgres ? toBase64(batch.options) : batch.options;
        restore(stored);
    }

    void restore(const Batch& batch) override {
        m_database.execute(
            cat("INSERT INTO ", m_table,
                " (id, name, total_jobs, pending_jobs, failed_jobs, failed_job_ids, options, created_at, cancelled_at, "
                "finished_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
            {batch.id, batch.name, batch.total, batch.pending, batch.failed,
             php::JsonWriter().strings(batch.failedUuids).take(),
             batch.options.empty() ? Param(std::nullopt) : Param(batch.options), batch.createdAt, batch.cancelledAt,
             batch.finishedAt});
    }

    void remove(std::string_view id) override {
        m_database.execute(cat("DELETE FROM ", m_table, " WHERE id = ?"), {id});
    }

    void update(const Batch& batch) override {
        m_database.execute(
            cat("UPDATE ", m_table,
                " SET total_jobs = ?, pending_jobs = ?, failed_jobs = ?, failed_job_ids = ?, cancelled_at = ?, "
                "finished_at = ? WHERE id = ?"),
            {batch.total, batch.pending, batch.failed, php::JsonWriter().strings(batch.failedUuids).take(),
             batch.cancelledAt, batch.finishedAt, batch.id});
    }

private:
    std::string select(std::string_view options) const {
        return cat("SELECT id, name, total_jobs, pending_jobs, failed_jobs, failed_job_ids, ", options,
                   ", created_at, cancelled_at, finished_at FROM ", m_table);
    }

    static std::vector<std::string> readUuids(std::string_view json) {
        std::vector<std::string> uuids;
        try {
            for (php::Entry& entry : json == "[]" ? std::vector<php::Entry>() : php::decodeJson(json).entries) {
                uuids.push_back(std::move(entry.value.text));
            }
        } catch (const Error&) {
            // Laravel reads a damaged list as empty too.
            uuids.clear();
        }
        return uuids;
    }

    static Batch toBatch(const Row& row) {
        return {.id = row.string(0),
                .name = row.string(1),
                .total = row.integer(2),
                .pending = row.integer(3),
                .failed = row.integer(4),
                .failedUuids = readUuids(row.text(5)),
                .options = row.string(6),
                .createdAt = timeAt(row, 7).value_or(0),
                .cancelledAt = timeAt(row, 8),
                .finishedAt = timeAt(row, 9)};
    }

    Connection& m_database;
    std::string m_table;
};

} // namespace

std::unique_ptr<BatchStore> makeBatchStore(const Table& table) {
    return std::make_unique<SqlBatchStore>(table);
}

} // namespace qs::sql
