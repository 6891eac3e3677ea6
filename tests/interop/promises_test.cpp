#include "support/laravel.h"
#include "support/suite.h"

#include <csignal>

namespace qs::test {

/// The worker's promises in docs/worker.md, with real Laravel running the jobs.
class PromisesTest : public QObject {
    Q_OBJECT

    static std::vector<std::string> numbered(int first, int count) {
        std::vector<std::string> jobs(static_cast<std::size_t>(count));
        std::ranges::generate(jobs, [&]() mutable { return scripted(cat('j', first++)); });
        return jobs;
    }

private Q_SLOTS:
    void killedFiftyTimesItRunsEveryJobOnce() {
        constexpr int kills = 50;
        const Laravel app;
        Dice dice(9);
        int jobs = 0;
        for (int round = 0; round < kills; ++round) {
            if (parseInteger(app.query("SELECT count(*) FROM jobs")) < 2000) {
                app.dispatch(numbered(std::exchange(jobs, jobs + 3000), 3000));
            }
            const qint64 logged = QFileInfo(toQString(app.file("runs.log"))).size();
            Process worker(programPath(), app.command({"work"}));
            QVERIFY(QTest::qWaitFor([&] { return QFileInfo(toQString(app.file("runs.log"))).size() > logged; }, 30000));
            std::this_thread::sleep_for(std::chrono::microseconds(dice.below(80000)));
            worker.signal(SIGKILL);
        }
        app.workThroughPhp();
        // What was running at a kill comes back after retry_after, and with one try then fails.
        app.query("UPDATE jobs SET reserved_at = 1");
        app.workThroughPhp();
        const std::vector<std::string> runs = split(app.runs(), ' ');
        const std::set<std::string> distinct(runs.begin(), runs.end());
        QCOMPARE(runs.size(), distinct.size());
        const std::int64_t interrupted = *parseInteger(app.query("SELECT count(*) FROM failed_jobs"));
        QVERIFY(interrupted <= kills);
        QVERIFY(std::ssize(distinct) + interrupted >= jobs);
        COMPARE_TEXT(app.query("SELECT count(*) FROM jobs"), "0");
    }

    void aJobThatOutlastsRetryAfterRunsOnce() {
        const Laravel app("DB_QUEUE_RETRY_AFTER=3");
        app.dispatchInPhp({scripted("long", R"("sleep:9000")", R"("tries": 5)")});
        Process ours(programPath(), app.command({"work", "--once", "--json"}));
        QTRY_COMPARE_WITH_TIMEOUT(app.runs(), "long", 30000);
        const auto stock = app.start({"queue:work", "--sleep=1"});
        COMPARE_TEXT(ours.finish().rows().at(0)["event"].text, "done");
        COMPARE_TEXT(app.runs() + app.query("SELECT count(*) FROM jobs"), "long0");
    }

    void aLargeBatchOnSqliteEndsExactly_data() {
        QTest::addColumn<int>("concurrency");
        QTest::addColumn<QString>("mode");
        QTest::newRow("one runner") << 1 << "delete";
        QTest::newRow("four runners") << 4 << "delete";
        QTest::newRow("four runners, WAL") << 4 << "wal";
    }

    void aLargeBatchOnSqliteEndsExactly() {
        QFETCH(int, concurrency);
        QFETCH(QString, mode);
        const Laravel app;
        app.query("PRAGMA journal_mode = " + mode.toStdString());
        app.dispatchInPhp({cat(R"({"batch": [)", join(numbered(0, 5000), ","),
                               R"(], "then": "then", "catch": "catch", "finally": "finally"})")});
        QCOMPARE(app.workThroughPhp({cat("--concurrency=", concurrency)}).status, 0);
        COMPARE_TEXT(app.query("SELECT total_jobs, pending_jobs, failed_jobs, finished_at IS NOT NULL, (SELECT "
                               "count(*) FROM failed_jobs) FROM job_batches"),
                     "5000|0|0|1|0");
        const std::vector<std::string> runs = split(app.runs(), ' ');
        QCOMPARE(runs.size(), 5002U);
        QVERIFY(app.runs().ends_with(" then finally"));
        COMPARE_TEXT(readFile(app.file("storage/logs/laravel.log")), "");
    }
};

const bool promisesSuite = registerSuite<PromisesTest>();

} // namespace qs::test

#include "promises_test.moc"
