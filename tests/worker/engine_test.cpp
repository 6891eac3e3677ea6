#include "stores/sql/drivers.h"
#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"
#include "worker/scaler.h"

#include <QDir>

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace qs::test {

class EngineTest : public QObject {
    Q_OBJECT

    static std::unique_ptr<Engine> start(const Database& database, const EngineOptions& options = {}) {
        return std::make_unique<Engine>(database.source(), makeNativeRunner(database.handlers(), {}), options);
    }

    static std::vector<std::string> quickJobs(int count, std::string_view prefix = "q") {
        std::vector<std::string> jobs;
        for (int number = 1; number <= count; ++number) {
            jobs.push_back(scripted(cat(prefix, number)));
        }
        return jobs;
    }

    /// Quick jobs teach the engine to look ahead, so that those behind the slow one are claimed with it.
    static void dispatchSlowAmongQuick(const Database& database) {
        database.dispatch(quickJobs(30));
        database.dispatch({scripted("slow", R"("sleep:600000")")});
        database.dispatch(quickJobs(5, "behind"));
    }

private Q_SLOTS:
    void takesQueuesByPriorityAndLeavesDelayedJobs() {
        const Database database;
        database.dispatch({scripted("low", "", R"("queue": "low")"), scripted("later", "", R"("delay": 600)"),
                           scripted("plain"), scripted("high", "", R"("queue": "high")"),
                           scripted("other", "", R"("queue": "other")")});
        database.work();
        COMPARE_TEXT(database.runs(), "plain");
        database.work({.queues = {"high", "*", "low"}});
        COMPARE_TEXT(database.runs(), "plain high other low");
        COMPARE_TEXT(database.query("SELECT id, attempts FROM jobs"), "2|0");
    }

    void leavesJobsWithoutAHandlerAsTheyAre() {
        const Database database;
        database.dispatch({R"({"job": "Unknown"})", R"({"job": "Unknown"})", scripted("a")});
        database.query("INSERT INTO jobs VALUES (9, 'default', '{', 3, NULL, 1, 1)");
        const std::string before = database.query("SELECT * FROM jobs WHERE id != 3");
        const WorkerStatus status = database.work();
        COMPARE_TEXT(database.query("SELECT * FROM jobs"), before);
        QCOMPARE(status.leftAlone.at("There is no handler for Unknown."), 2);
        QCOMPARE(status.leftAlone.at("The payload cannot be read."), 1);
    }

    void refusesToWorkWhereAFailureWouldBeLost() {
        const Database database;
        database.dispatch({scripted("a")});
        database.query("DROP TABLE failed_jobs");
        VERIFY_CONTAINS(database.work().error, "no failed_jobs table");
        COMPARE_TEXT(database.runs(), "");
    }

    void aTimeoutFailsTheLastTryAndLeavesOthersReserved() {
        const Database database;
        database.dispatch(
            {scripted("last", R"("sleep:600000")", R"("timeout": 1)"),
             scripted("more", R"("sleep:600000")", R"("timeout": 1, "tries": 2)"),
             scripted("strict", R"("sleep:600000")", R"("timeout": 1, "tries": 2, "failOnTimeout": true)")});
        database.work({.concurrency = 3});
        COMPARE_TEXT(database.query("SELECT id, attempts, reserved_at IS NOT NULL FROM jobs"), "2|1|1");
        COMPARE_TEXT(database.query("SELECT count(*) FROM failed_jobs WHERE exception LIKE '%TimeoutExceededException: "
                                    "%ScriptedJob has timed out.%'"),
                     "2");
    }

    void unstartedJobsGoBackWithTheirAttempt() {
        const Database database;
        dispatchSlowAmongQuick(database);
        const auto engine = start(database);
        QTRY_VERIFY(contains(database.runs(), "slow"));
        QTRY_COMPARE(database.query("SELECT count(*), sum(attempts), count(reserved_at) FROM jobs"), "6|1|1");
        engine->stop();
        QVERIFY(!engine->waitUntilStopped(std::chrono::milliseconds(100)));
        engine->stop();
        QVERIFY(engine->waitUntilStopped(std::chrono::seconds(30)));
        COMPARE_TEXT(database.query("SELECT count(*), sum(attempts), count(reserved_at) FROM jobs"), "5|0|0");
        VERIFY_CONTAINS(database.query("SELECT exception FROM failed_jobs"), "forced to stop");
    }

    void renewsTheReservationOfALongJob() {
        Database database;
        std::atomic<UnixTime> now = 1000;
        database.clock = [&] { return now.load(); };
        database.dispatch({scripted("slow", R"("sleep:600000")")});
        const auto engine = start(database);
        QTRY_COMPARE(database.query("SELECT reserved_at FROM jobs"), "1000");
        for (int step = 0; step < 5; ++step) {
            now += 60;
            QTRY_COMPARE(database.query("SELECT reserved_at, attempts FROM jobs"), cat(now.load(), "|1"));
        }
    }

    void writesNoOutcomeUnderALostClaim() {
        const Database database;
        database.dispatch({cat(R"({"chain": [)", scripted("a"), ',', scripted("b"), "]}")});
        Handlers handlers = database.handlers();
        handlers.byName.at("App\\Jobs\\ScriptedJob").run = [&](const HandlerCall&) {
            database.query("UPDATE jobs SET attempts = 2");
            return Outcome();
        };
        QCOMPARE(workUntilEmpty(database.source(), handlers).done, 0);
        COMPARE_TEXT(database.query("SELECT id, attempts FROM jobs"), "1|2");
    }

    void pausesResumesAndObeysLaravelsSignals() {
        const Database database;
        database.query("INSERT INTO cache VALUES ('test-illuminate:queue:paused:database:held', 'b:1;', 4000000000)");
        database.dispatch({scripted("held", "", R"("queue": "held")"), scripted("a")});
        const auto engine = start(database, {.queues = {"*"}});
        QTRY_COMPARE(engine->status().done, 1);
        engine->setPaused(true);
        QTest::qWait(100);
        database.dispatch({scripted("b")});
        QTest::qWait(200);
        COMPARE_TEXT(database.runs(), "a");
        engine->setPaused(false);
        QTRY_COMPARE(database.runs(), "a b");
        database.query("DELETE FROM cache");
        QTRY_COMPARE(database.runs(), "a b held");
        database.query("INSERT INTO cache VALUES ('test-illuminate:queue:restart', 'i:5;', 4000000000)");
        QVERIFY(engine->waitUntilStopped(std::chrono::seconds(30)));
    }

    void stopsAfterMaxJobs() {
        const Database database;
        database.dispatch(quickJobs(100));
        QCOMPARE(database.work({.concurrency = 3, .maxJobs = 42}).done, 42);
        COMPARE_TEXT(database.query("SELECT count(*), sum(attempts) FROM jobs"), "58|0");
    }

    void keepsOutcomesUntilTheDatabaseTakesThem() {
        const Database database;
        database.dispatch({scripted("a")});
        database.query("CREATE TRIGGER stop BEFORE DELETE ON jobs BEGIN SELECT raise(ABORT, 'not now'); END");
        const auto engine = start(database);
        QTRY_VERIFY(contains(engine->status().error, "not now"));
        database.query("DROP TRIGGER stop");
        QTRY_COMPARE(database.query("SELECT count(*) FROM jobs"), "0");
        COMPARE_TEXT(database.runs(), "a");
    }

    void aLockedDatabaseNeverCostsARunningJobItsLife() {
        const Database database;
        database.dispatch({scripted("import")});
        Handlers handlers = database.handlers();
        handlers.byName.at("App\\Jobs\\ScriptedJob").run = [&](const HandlerCall& call) {
            const auto connection = sql::openSqlite(database.path(), Access::Write);
            connection->execute("BEGIN EXCLUSIVE");
            // Longer than a worker that is meant to end waits for the database.
            std::this_thread::sleep_for(std::chrono::seconds(17));
            return call.interruption().value_or(Outcome());
        };
        QCOMPARE(workUntilEmpty(database.source(), handlers, {.concurrency = 2}).done, 1);
    }

    void scalesWithTheBacklog() {
        Scaler scaler(1, 6);
        Steady::time_point now = Steady::now();
        std::string widths;
        for (int look = 0; look < 20; ++look) {
            scaler.observe(look < 8, look >= 8, now += std::chrono::seconds(1));
            widths += cat(scaler.width());
        }
        COMPARE_TEXT(widths, "12244666666633333111");

        const Database database;
        database.dispatch(std::vector(5, scripted("slow", "")));
        Handlers handlers = database.handlers();
        handlers.byName.at("App\\Jobs\\ScriptedJob").run = [](const HandlerCall& call) {
            while (!call.interruption()) {
                std::this_thread::sleep_for(std::chrono::milliseconds(5));
            }
            return Outcome();
        };
        Engine engine(database.source(), makeNativeRunner(handlers, {}), {.maxConcurrency = 4});
        QTRY_COMPARE(database.query("SELECT count(reserved_at) FROM jobs"), "4");
        QCOMPARE(engine.status().runners.size(), 4U);
    }

    void killedAtRandomMomentsItLosesAndRepeatsNothing() {
        constexpr int kills = 25;
        constexpr int jobs = 40000;
        Database database;
        database.dispatch(quickJobs(jobs));
        Dice dice(7);
        for (int round = 0; round < kills; ++round) {
            const pid_t child = fork();
            if (child == 0) {
                database.work();
                _exit(0);
            }
            std::this_thread::sleep_for(std::chrono::microseconds(dice.below(45000)));
            kill(child, SIGKILL);
            waitpid(child, nullptr, 0);
        }
        database.work();
        // What was running at a kill comes back after retry_after, and with one try then fails.
        database.clock = [] { return systemTime() + 1000; };
        database.work();
        const std::vector<std::string> runs = split(database.runs(), ' ');
        const std::set<std::string> distinct(runs.begin(), runs.end());
        QCOMPARE(runs.size(), distinct.size());
        const std::int64_t failed = *parseInteger(database.query("SELECT count(*) FROM failed_jobs"));
        QVERIFY(failed <= kills);
        QVERIFY(std::ssize(distinct) + failed >= jobs);
        COMPARE_TEXT(database.query("SELECT count(*) FROM jobs"), "0");
        QCOMPARE(QDir(qEnvironmentVariable("XDG_STATE_HOME") + u"/queuescope/journals"_qs).entryList({u"*.journal"_qs}),
                 QStringList());
    }
};

const bool engineSuite = registerSuite<EngineTest>();

} // namespace qs::test

#include "engine_test.moc"
