#include "actions/retry.h"
#include "support/actions.h"
#include "support/laravel.h"
#include "support/suite.h"

#include <csignal>

namespace qs::test {

/// Queuescope and real Laravel on the same tables.
class LaravelTest : public QObject {
    Q_OBJECT

    static std::string chainOf(const std::vector<std::string>& links, std::string_view more = {}) {
        return cat(R"({"chain": [)", join(links, ","), ']', more, '}');
    }

private Q_SLOTS:
    void aRetryGivesTheRowThatQueueRetryGives() {
        const Laravel app;
        app.dispatchInPhp(
            {R"({"job": "App\\Jobs\\ScriptedJob", "queue": "mail", "arguments": {"label": "Zürich/📚", "script": ["throw"], "extra": [0.1, 1e25]}})"});
        app.query("UPDATE jobs SET payload = json_set(payload, '$.empty', json('{}'), '$.attempts', 4, '$.big', "
                  "json('[12345678901234567890, 1.0]'))");
        app.workInPhp("mail");
        const std::string failed = readFile(app.path());
        const std::string row = "SELECT queue, payload, attempts, reserved_at, available_at - created_at, (SELECT "
                                "count(*) FROM failed_jobs) FROM jobs";
        app.artisan({"queue:retry", "all"});
        const std::string expected = app.query(row);
        VERIFY_CONTAINS(expected, "Z\\u00fcrich");
        writeFile(app.path(), failed);
        QCOMPARE(performOn(app, retryAction({1})).done, 1);
        COMPARE_TEXT(app.query(row), expected);
    }

    void laravelRetriesWhatTheNativeRunnerFailed() {
        const Laravel app;
        app.dispatchInPhp({chainOf({scripted("a", R"("throw")"), scripted("b")})});
        QCOMPARE(app.work().failed, 1);
        app.artisan({"queue:retry", "all"});
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "a a b");
    }

    void laravelRunsWhatQueuescopeDispatches() {
        const Laravel app;
        const std::string callable =
            R"({"callable": ["App\\Services\\RunLog", "note", {"suffix": "!", "label": "called"}]})";
        app.dispatch(
            {R"({"job": "App\\Jobs\\ScriptedJob", "arguments": {"label": "é", "protected:secret": "/s", "user": {"$model": "App\\Models\\User", "id": 2}}})",
             scripted("encrypted", "", "", "EncryptedJob"), callable, scripted("later", "", R"("delay": 600)"),
             chainOf({scripted("c1"), callable, scripted("c3", R"("throw")"), scripted("never")},
                     cat(R"(, "queue": "chains", "catch": )", scripted("caught"))),
             cat(R"({"queue": "batches", "batch": [)", scripted("b1"), ',', chainOf({scripted("b2"), scripted("b3")}),
                 R"(], "then": )", scripted("then"), R"(, "finally": )", callable, '}')});
        app.workInPhp("default,chains,batches");
        COMPARE_TEXT(app.runs(), "é/s for second encrypted called! c1 called! c3 caught b1 b2 b3 then called!");
        COMPARE_TEXT(app.query("SELECT total_jobs, pending_jobs, (SELECT count(*) FROM jobs), (SELECT count(*) FROM "
                               "failed_jobs) FROM job_batches"),
                     "3|0|1|1");
    }

    void aChainPassesBetweenBothWorkers_data() {
        QTest::addColumn<QString>("cipher");
        QTest::newRow("CBC") << "AES-256-CBC";
        QTest::newRow("GCM") << "AES-256-GCM";
    }

    void aChainPassesBetweenBothWorkers() {
        QFETCH(QString, cipher);
        const Laravel app("APP_CIPHER=" + cipher.toStdString());
        const auto link = [](const char* label, const char* queue) {
            return scripted(label, "", cat(R"("queue": ")", queue, '"'), "EncryptedJob");
        };
        app.dispatchInPhp({chainOf({link("a", "native"), link("b", "php"), link("c", "native")})});
        app.work({.queues = {"native"}});
        QVERIFY(!contains(app.query("SELECT payload FROM jobs"), "label"));
        app.workInPhp("php");
        app.work({.queues = {"native"}});
        COMPARE_TEXT(app.runs(), "a b c");
    }

    void linksKeepDelaysGivenAsDatesAndIntervals() {
        const Laravel app;
        app.dispatchInPhp({chainOf({scripted("a"), scripted("date", "", R"("delayUntil": 36000)")}),
                           chainOf({scripted("b"), scripted("interval", "", R"("delayInterval": "P1DT2H")")})});
        app.work();
        COMPARE_TEXT(app.query("SELECT CAST(round((available_at - created_at) / 3600.0) AS integer) FROM jobs"),
                     "10 26");
    }

    void uniqueJobsExcludeOneAnother() {
        const Laravel app;
        const auto unique = [](const char* label) { return scripted(label, "", "", "UniqueJob"); };
        app.dispatchInPhp({unique("php")});
        app.dispatch({unique("dropped")});
        app.work();
        app.dispatch({unique("native")});
        app.dispatchInPhp({unique("dropped")});
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "php native");
        COMPARE_TEXT(app.query("SELECT count(*) FROM cache_locks"), "0");
    }

    void overlapLocksExcludeOneAnother() {
        const Laravel app;
        app.dispatchInPhp({scripted("holder", R"("sleep:600000")", R"("through": "x", "queue": "native")"),
                           scripted("php", "", R"("through": "x", "tries": 2)"),
                           scripted("native", "", R"("through": "x", "tries": 2, "queue": "second")")});
        const Engine holder(app.source(), makeNativeRunner(app.handlers(), {}), {.queues = {"native"}});
        QTRY_COMPARE(app.runs(), "holder");
        app.artisan({"queue:work", "--once"});
        app.work({.queues = {"second"}});
        COMPARE_TEXT(app.runs(), "holder");
        COMPARE_TEXT(app.query("SELECT queue, attempts, available_at - created_at BETWEEN 6 AND 7 FROM jobs WHERE "
                               "reserved_at IS NULL"),
                     "default|1|1 second|1|1");
    }

    void whatNeedsPhpIsLeftForIt() {
        const Laravel app;
        app.dispatchInPhp({cat(R"({"batch": [)", scripted("member"), R"(], "then": "closure"})"),
                           chainOf({scripted("head")}, R"(, "catch": "closure")"),
                           chainOf({scripted("first"), R"({"job": "App\\Jobs\\Heartbeat"})"}),
                           scripted("limited", "", R"("through": "x")")});
        app.query(
            "UPDATE jobs SET payload = replace(payload, 'WithoutOverlapping', 'SomethingElseAtAll') WHERE id = 4");
        std::string reasons;
        for (const auto& [reason, count] : app.work().leftAlone) {
            reasons += reason;
        }
        for (const char* reason :
             {"its batch's then callback, which is a closure", "its chain's catch callback, which is a closure",
              "no handler for App\\Jobs\\Heartbeat, a later link",
              "its middleware Illuminate\\Queue\\Middleware\\SomethingElseAtAll"}) {
            VERIFY_CONTAINS(reasons, reason);
        }
        COMPARE_TEXT(app.query("SELECT count(*), sum(attempts) FROM jobs"), "4|0");
    }

    void twoNativeWorkersAndAStockOneRunEveryJobOnce() {
        constexpr int count = 1500;
        const Laravel app;
        writeFile(
            app.file("h.json"),
            R"({"App\\Jobs\\ScriptedJob": {"command": ["sed", "-n", "s/.*\"label\":\"\\([^\"]*\\)\".*/\\1/p"]}})");
        const auto stock = app.start({"queue:work", "--sleep=0", "--rest=0", "--quiet"});
        app.dispatch({scripted("warm")});
        QTRY_COMPARE_WITH_TIMEOUT(app.runs(), "warm", 30000);
        Process programs(programPath(), {"work", app.path(), "--handlers", app.file("h.json"), "--json"});
        Engine builtIn(app.source(), makeNativeRunner(app.handlers(), {}), {.concurrency = 2});
        std::vector<std::string> jobs;
        jobs.reserve(count);
        for (int number = 0; number < count; ++number) {
            jobs.push_back(scripted(cat('j', number), R"("sleep:2")"));
        }
        app.dispatch(jobs);
        QTRY_COMPARE_WITH_TIMEOUT(app.query("SELECT count(*) FROM jobs"), "0", 120000);
        programs.signal(SIGTERM);
        builtIn.stop();
        QVERIFY(builtIn.waitUntilStopped(std::chrono::seconds(30)));

        std::vector<std::string> runs = split(app.runs(), ' ');
        const std::int64_t byStock = std::ssize(runs) - 1 - builtIn.status().done;
        const std::vector<php::Value> byPrograms = programs.finish().rows();
        for (const php::Value& event : byPrograms) {
            runs.push_back(event["output"].text);
        }
        qInfo("queue:work ran %ld, the native workers %ld and %zu.", byStock, builtIn.status().done, byPrograms.size());
        QVERIFY(byStock > 0 && builtIn.status().done > 0 && !byPrograms.empty());
        QCOMPARE(std::ssize(runs), count + 1);
        QCOMPARE(std::ssize(std::set(runs.begin(), runs.end())), count + 1);
        COMPARE_TEXT(app.query("SELECT count(*) FROM failed_jobs"), "0");
        // Any "database is locked" in the stock worker would be reported here.
        COMPARE_TEXT(readFile(app.file("storage/logs/laravel.log")), "");
    }
};

const bool laravelSuite = registerSuite<LaravelTest>();

} // namespace qs::test

#include "laravel_test.moc"
