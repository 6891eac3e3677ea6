#include "monitor/snapshot.h"
#include "project/dotenv.h"
#include "stores/sql/drivers.h"
#include "support/laravel.h"
#include "support/suite.h"

#include <QDir>

namespace qs::test {

class SourceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsDotEnvAsLaravelDoes() {
        const Laravel app;
        const std::string text =
            "# comment\r\nA=plain#cut\r\nexport SPACED = 'single $x \\n'\nC=\"two\\nlines \\\"q\\\" ${A}\" # c\n"
            "D=\"spans\nlines\"\nE=${A}-${NOPE}\nF=\nG=back\\slash\nA=last\nH=Zürich\n";
        const Finished oracle =
            Process(
                phpBinary(),
                {"-r",
                 "require 'vendor/autoload.php'; echo json_encode(Dotenv\\Dotenv::parse(stream_get_contents(STDIN)));"},
                app.file(""), text)
                .finish();
        const php::Value expected = oracle.rows().at(0);
        QCOMPARE(expected.entries.size(), 8U);
        for (const php::Entry& entry : expected.entries) {
            COMPARE_TEXT(DotEnv(text, ".env").get(entry.key).value(), entry.value.text);
        }
        COMPARE_TEXT(DotEnv("A=1\rB=2\r", ".env").get("A").value(), "1");
        QVERIFY(!DotEnv("A=NULL", ".env").get("A"));
    }

    void aWrongDotEnvNamesTheLineButNoValue() {
        COMPARE_TEXT(errorOf([] { DotEnv("A=1\nKEY=top secret\n", ".env"); }),
                     ".env, line 2: a value with spaces must be in quotes.");
        COMPARE_TEXT(errorOf([] { DotEnv("\n\nKEY=\"secret\n", ".env"); }), ".env, line 3: the quote is never closed.");
    }

    void findsPrefixedTablesAndReadsFailuresInTheAppsZone() {
        const Laravel app("DB_PREFIX=shop_\nAPP_TIMEZONE=Asia/Tokyo\n");
        app.dispatchInPhp({scripted("a", R"("throw")"), scripted("b", "", R"("queue": "other")")});
        app.workInPhp();
        const auto workspace = app.workspace();
        const Snapshot snapshot = SnapshotTaker().take(*workspace);
        QCOMPARE(snapshot.queues.at("other").ready, 1);
        QCOMPARE(snapshot.total.failed, 1);
        QVERIFY(std::abs(*workspace->requireFailures().find(1)->failure->failedAt - systemTime()) < 600);
    }

    void knowsTablesByTheirColumns() {
        const Database database;
        database.query("ALTER TABLE jobs RENAME TO queue_jobs");
        database.query("CREATE TABLE jobs (id integer primary key, title varchar)");
        database.query("DROP TABLE job_batches");
        database.dispatch({scripted("a")});
        COMPARE_TEXT(database.query("SELECT count(*) FROM queue_jobs"), "1");
        QVERIFY(!database.workspace()->batches());
    }

    void doesNotGuessBetweenTwoSetsOfTables() {
        Database database;
        database.query("ALTER TABLE failed_jobs RENAME TO a_failed_jobs");
        database.query("CREATE TABLE b_failed_jobs AS SELECT * FROM a_failed_jobs");
        VERIFY_CONTAINS(errorOf([&] { database.source(); }),
                        "a_failed_jobs, b_failed_jobs. Choose with --table-prefix");
        database.request.tablePrefix = "b_";
        QVERIFY(database.workspace()->failures() && !database.workspace()->jobs());
    }

    void learnsTheCachePrefixFromTheLocks() {
        Database database;
        database.request.cachePrefix.reset();
        VERIFY_CONTAINS(errorOf([&] { database.dispatch({scripted("a", "", "", "UniqueJob")}); }),
                        "cache prefix, which is not known");
        database.query("INSERT INTO cache_locks VALUES ('my_app_cachelaravel_unique_job:X', 'o', 1)");
        COMPARE_TEXT(database.source().settings.cachePrefix.value(), "my_app_cache");
    }

    void watchingLeavesNoTrace_data() {
        QTest::addColumn<QString>("mode");
        QTest::newRow("rollback") << u"delete"_qs;
        QTest::newRow("wal") << u"wal"_qs;
    }

    void watchingLeavesNoTrace() {
        QFETCH(QString, mode);
        const Database database;
        database.query("PRAGMA journal_mode = " + mode.toStdString());
        database.dispatch({scripted("a")});
        const std::string before = readFile(database.path());
        for (const char* command : {"status", "jobs", "failed", "batches", "locks"}) {
            QCOMPARE(queuescope({command, database.path()}).status, 0);
        }
        QVERIFY(readFile(database.path()) == before);
        QCOMPARE(QDir(toQString(database.file(""))).entryList(QDir::Files), QStringList{u"queue.sqlite"_qs});
        VERIFY_CONTAINS(errorOf([&] { database.source().open(Access::Read)->requireJobs().remove(1); }), "read-only");
    }

    void countsAgainWhenOnlyTimeHasPassed() {
        Database database;
        UnixTime now = 1000;
        database.clock = [&] { return now; };
        database.dispatch({scripted("a", "", R"("delay": 10)")});
        const auto workspace = database.workspace();
        SnapshotTaker taker;
        const std::int64_t revision = taker.take(*workspace).revision;
        now = 1009;
        QCOMPARE(taker.take(*workspace).revision, revision);
        now = 1012;
        const Snapshot later = taker.take(*workspace);
        QCOMPARE(later.total.ready, 1);
        QCOMPARE(later.oldestWait(later.total), 2);
    }

    void aScanInSlicesVisitsEachRowOnce() {
        const Database database;
        database.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000) "
                       "INSERT INTO jobs SELECT i * 3, 'q' || (i % 2), zeroblob(500), 0, NULL, 0, 0 FROM n");
        for (const bool newestFirst : {false, true}) {
            std::set<JobId> seen;
            std::size_t visits = 0;
            database.workspace()->requireJobs().scan({newestFirst, "q1"}, [&](const std::vector<Job>& slice) {
                // This would find the database locked if a read were open.
                database.query("UPDATE users SET name = name || 'x'");
                std::ranges::for_each(slice, [&](const Job& job) { seen.insert(job.id); });
                visits += slice.size();
                return true;
            });
            QCOMPARE(seen.size(), 4500U);
            QCOMPARE(visits, 4500U);
        }
    }

    void aReplacedFileIsNeverWrittenTo() {
        const Database database;
        const auto workspace = database.workspace();
        QFile::rename(toQString(database.path()), toQString(database.file("moved.sqlite")));
        VERIFY_CONTAINS(errorOf([&] { workspace->transaction([] {}); }), "moved, replaced or deleted");
    }
};

const bool sourceSuite = registerSuite<SourceTest>();

} // namespace qs::test

#include "source_test.moc"
