#include "stores/sql/editable_table.h"

#include <QDateTime>
#include <QTimeZone>

namespace qs::sql {
namespace {

class SqlFailureStore final : public EditableTable<FailureStore> {
public:
    SqlFailureStore(const Table& described, const std::string& timeZone)
        : EditableTable(described, {"connection", "queue", "payload", "exception"}),
          m_hasUuid(described.columns.contains("uuid")) {
        if (timeZone != "UTC") {
            m_zone = QTimeZone(QByteArray::fromStdString(timeZone));
        }
    }

    void count(const Moment& /*moment*/, CountsByQueue& counts) override {
        if (!database().isServer()) {
            table().tally("queue", counts, [](const Row&, QueueCounts& queue) { ++queue.failed; });
            return;
        }
        database().query(cat("SELECT queue, count(*) FROM ", name(), " GROUP BY 1"), {}, [&](const Row& row) {
            counts[row.string(0)].failed += row.integer(1);
            return true;
        });
    }

    void record(const Job& failed) override {
        const Failure& failure = *failed.failure;
        const QDateTime time =
            QDateTime::fromSecsSinceEpoch(failure.failedAt.value_or(0), m_zone.value_or(QTimeZone::utc()));
        const std::string wallTime = time.toString(u"yyyy-MM-dd HH:mm:ss").toStdString();
        const std::string insert = cat("INSERT INTO ", name(), " (connection, queue, payload, exception, failed_at");
        if (!m_hasUuid) {
            database().insert(insert + ") VALUES (?, ?, ?, ?, ?)",
                              {failure.connection, failed.queue, failed.payload, failure.exception, wallTime});
            return;
        }
        database().execute(cat("DELETE FROM ", name(), " WHERE uuid = ?"), {failure.uuid});
        database().insert(
            insert + ", uuid) VALUES (?, ?, ?, ?, ?, ?)",
            {failure.connection, failed.queue, failed.payload, failure.exception, wallTime, failure.uuid});
    }

    std::optional<std::vector<JobId>> idsOfUuid(std::string_view uuid) override {
        if (!m_hasUuid) {
            return std::nullopt;
        }
        return database().collect(cat("SELECT id FROM ", name(), " WHERE uuid = ?"), {uuid},
                                  [](const Row& row) { return row.integer(0); });
    }

private:
    std::string columnsFor(Detail detail) const override {
        return cat("queue, ", detail == Detail::Columns ? "NULL, " : "payload, ", m_hasUuid ? "uuid" : "NULL",
                   ", connection, ", detail == Detail::Everything ? "exception" : "NULL", ", failed_at");
    }

    void appendExact(const Job& row, std::vector<Param>& values) const override {
        values.insert(values.end(), {row.failure->connection, row.queue, row.payload, row.failure->exception});
    }

    Misses conflictsOf(std::span<const Job> rows) override {
        if (!m_hasUuid || rows.empty()) {
            return {};
        }
        std::vector<Param> uuids;
        std::ranges::transform(rows, std::back_inserter(uuids),
                               [](const Job& row) { return Param(row.failure->uuid); });
        const std::string marks = join(std::vector<std::string>(rows.size(), "?"), ",");
        std::set<std::string> taken;
        database().query(cat("SELECT uuid FROM ", name(), " WHERE uuid IN (", marks, ')'), Params(uuids),
                         [&](const Row& row) {
                             taken.insert(row.string(0));
                             return true;
                         });
        Misses misses;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            if (taken.contains(rows[index].failure->uuid)) {
                misses.emplace(index, "The same job has failed again since.");
            }
        }
        return misses;
    }

    Job toJob(const Row& row) const override {
        return {.id = row.integer(0),
                .queue = row.string(1),
                .payload = row.string(2),
                .failure = Failure{row.string(3), row.string(4), row.string(5), timeOf(row.text(6))}};
    }

    /// "2026-12-15 10:00:02", with no zone.
    std::optional<UnixTime> timeOf(std::string_view wallTime) const {
        if (wallTime.size() < 19) {
            return std::nullopt;
        }
        const auto field = [&](std::size_t at, std::size_t length) {
            return static_cast<int>(parseInteger(wallTime.substr(at, length)).value_or(-1));
        };
        const QDate date(field(0, 4), field(5, 2), field(8, 2));
        const QTime time(field(11, 2), field(14, 2), field(17, 2));
        const QDateTime moment = m_zone ? QDateTime(date, time, *m_zone) : QDateTime(date, time, Qt::UTC);
        return time.isValid() && moment.isValid() ? std::optional<UnixTime>(moment.toSecsSinceEpoch()) : std::nullopt;
    }

    bool m_hasUuid;
    /// Empty for UTC, which needs no look-up.
    std::optional<QTimeZone> m_zone;
};

} // namespace

std::unique_ptr<FailureStore> makeFailureStore(const Table& table, const std::string& timeZone) {
    return std::make_unique<SqlFailureStore>(table, timeZone);
}

} // namespace qs::sql
