#include "support/laravel.h"
#include "support/suite.h"

#include <csignal>

namespace qs::test {

class PhpRunnerTest : public QObject {
    Q_OBJECT

    static std::string each(const Finished& worker, std::string_view field) {
        std::vector<std::string> values;
        for (const php::Value& event : worker.rows()) {
            values.push_back(event[field].toText().value_or(""));
        }
        return join(values, " ");
    }

    static std::string hooked(std::string_view label, std::string_view script, std::string_view more = {}) {
        return cat(R"({"job": "App\\Jobs\\ScriptedJob", "arguments": {"key": "hook", "label": ")", label,
                   R"(", "script": [)", script, "]}", more, '}');
    }

    static bool isAlive(const std::string& processId) {
        const std::string status = readFile(cat("/proc/", processId, "/status"));
        return !status.empty() && !contains(status, "(zombie)");
    }

private Q_SLOTS:
    void leavesTheSameTablesAsQueueWork() {
        const std::vector<std::string> work{
            hooked("fails", R"("throw", "throw", "throw")"),
            hooked("quits", R"("fail")"),
            scripted("later", R"("release:500")"),
            scripted("backs", R"("throw")", R"("backoff": 300)"),
            scripted("secret", "", "", "EncryptedJob"),
            scripted("u", "", "", "UniqueJob"),
            cat(R"({"chain": [)", scripted("c1"), ',', scripted("c2", R"("fail")"), R"(], "catch": "caught"})"),
            cat(R"({"allowFailures": true, "batch": [)", scripted("b1"), ',', scripted("b2", R"("fail")"),
                R"(], "finally": "finally"})"),
            R"({"string": {"label": "tidy", "delete": true}})",
            R"({"string": {"label": "untidy", "delete": false}})"};
        const auto tables = [](const Laravel& app) {
            return cat(
                app.runs(), '\n',
                app.query("SELECT attempts, reserved_at IS NULL, (available_at - created_at + 5) / 10 FROM jobs ORDER "
                          "BY 1, 2, 3"),
                '\n',
                app.query("SELECT connection, queue, uuid = payload ->> 'uuid', substr(exception, 1, instr(exception, "
                          "' in ')) FROM failed_jobs ORDER BY id"),
                '\n',
                app.query("SELECT pending_jobs, failed_jobs, (SELECT count(*) FROM cache_locks) FROM job_batches"));
        };
        const Laravel stock;
        stock.dispatchInPhp(work);
        stock.artisan({"queue:work", "--stop-when-empty", "--sleep=0", "--tries=2"});
        const Laravel ours;
        ours.dispatchInPhp(work);
        QCOMPARE(ours.workThroughPhp({"--tries=2"}).status, 0);
        // A link that PHP queues can get its id before a release that is written a moment later.
        const auto sorted = [](const std::string& text) {
            std::vector<std::string> words = split(toQString(text).replace(u'\n', u' ').toStdString(), ' ');
            std::ranges::sort(words);
            return join(words, " ");
        };
        COMPARE_TEXT(sorted(tables(ours)), sorted(tables(stock)));
        VERIFY_CONTAINS(ours.runs(), "fails hook:fails");
    }

    void outputGoesToTheLogBesideItsJob() {
        const Laravel app;
        app.dispatchInPhp({scripted("noisy", R"("echo")"), scripted("a", R"("scoped")"), scripted("b", R"("scoped")")});
        const std::vector<php::Value> events = app.workThroughPhp().rows();
        QCOMPARE(events.size(), 3U);
        for (const char* printed : {"printed by noisy", "raw", "to stderr"}) {
            VERIFY_CONTAINS(events[0]["output"].text, printed);
        }
        // Each job gets a new instance of a scoped service.
        COMPARE_TEXT(events[1]["output"].text + events[2]["output"].text, "11");
    }

    void aDeadProcessIsReplacedAndItsJobSettledAtOnce() {
        const Laravel app;
        app.dispatchInPhp({hooked("exits", R"("exit")"), hooked("killed", R"("kill")", R"(, "tries": 2)"),
                           hooked("hog", R"("hog:300")"), hooked("open", R"("transaction")"), scripted("after")});
        qputenv("TESTBED_MEMORY", "200M");
        const Finished worker = app.workThroughPhp();
        qunsetenv("TESTBED_MEMORY");
        COMPARE_TEXT(each(worker, "event"), "failed released failed failed done done");
        for (const char* reason :
             {"exited with status 3", "killed by signal 9", "Allowed memory size", "left a transaction open"}) {
            VERIFY_CONTAINS(each(worker, "message"), reason);
        }
        COMPARE_TEXT(app.runs(), "exits hook:exits killed hog hook:hog open hook:open after killed");
    }

    void whatAJobDidBeforeItsProcessDiedStands() {
        const Laravel app;
        app.dispatchInPhp(
            {scripted("deleted", R"("delete-exit")", R"("tries": 3)"), hooked("tx", R"("transaction-throw")"),
             R"({"job": "App\\Jobs\\ScriptedJob", "timeout": 1, "arguments": {"key": "hook", "label": "slow", "extra": 4, "script": ["sleep:600000"]}})"});
        COMPARE_TEXT(each(app.workThroughPhp(), "event"), "done failed failed");
        COMPARE_TEXT(app.runs(), "deleted tx hook:tx slow hook:slow");
        COMPARE_TEXT(app.query("SELECT exception LIKE '%Inside a transaction.%', exception LIKE '%timed out%' FROM "
                               "failed_jobs ORDER BY id"),
                     "1|0 0|1");
    }

    void aJobThatMayStillRunBehindAWrapperStaysReserved() {
        const Laravel app;
        app.dispatchInPhp({scripted("stuck", R"("block")", R"("tries": 2, "timeout": 1)")});
        const Finished worker =
            queuescope({"work", app.file(""), "--php", "setsid -w " + phpBinary(), "--stop-when-empty", "--json"});
        COMPARE_TEXT(each(worker, "event") + app.query("SELECT attempts, reserved_at IS NOT NULL FROM jobs"),
                     "timeout1|1");
    }

    void anApplicationAboveTheMemoryLimitStillRunsItsJobs() {
        const Laravel app;
        app.dispatchInPhp({scripted("a"), scripted("b")});
        COMPARE_TEXT(each(app.workThroughPhp({"--memory=1"}), "event"), "done done");
    }

    void aProcessKilledWhileIdleCostsNoJobAnything() {
        const Laravel app;
        Process worker(programPath(), app.command({"work", "--json"}));
        app.dispatch({scripted("a", R"("pid")")});
        QTRY_VERIFY_WITH_TIMEOUT(worker.outputSoFar().ends_with('\n'), 30000);
        const std::string id = Finished{.out = worker.outputSoFar()}.rows().at(0)["output"].text;
        QCOMPARE(kill(std::stoi(id), SIGKILL), 0);
        app.dispatch({scripted("b")});
        QTRY_COMPARE_WITH_TIMEOUT(app.runs() + app.query("SELECT count(*) FROM failed_jobs"), "a b0", 30000);
    }

    void aTimeoutFollowsLaravelsRules() {
        const Laravel app;
        app.dispatchInPhp({hooked("last", R"("sleep:600000")"), hooked("more", R"("sleep:600000")", R"(, "tries": 2)"),
                           scripted("after")});
        COMPARE_TEXT(each(app.workThroughPhp({"--timeout=1"}), "event"), "failed timeout done");
        COMPARE_TEXT(app.runs() + app.query("SELECT count(reserved_at) FROM jobs"), "last hook:last more after1");
    }

    void aProcessIsReplacedForMemoryForARestartAndForNewCode() {
        const Laravel app;
        Process worker(programPath(), app.command({"work", "--json", "--memory=100", "--watch"}));
        const auto runOne = [&](const char* label, const char* script = R"("pid")") {
            app.dispatch({scripted(label, script)});
            QTRY_COMPARE_WITH_TIMEOUT(app.query("SELECT count(*) FROM jobs"), "0", 30000);
        };
        runOne("a");
        runOne("b");
        runOne("hog", R"("hog:120")");
        runOne("c");
        app.artisan({"queue:restart"});
        runOne("d");
        writeFile(app.file("app/New.php"), "<?php");
        QTRY_VERIFY(contains(worker.errorsSoFar(), "code has changed"));
        runOne("e");
        worker.signal(SIGTERM);
        const std::vector<std::string> ids = split(each(worker.finish(), "output"), ' ');
        QCOMPARE(ids.size(), 5U);
        QVERIFY(ids[0] == ids[1] && std::set(ids.begin(), ids.end()).size() == 4);
        QVERIFY(std::ranges::none_of(ids, isAlive));
    }

    void aBrokenDeployCostsNoJobAnAttempt() {
        const Laravel app;
        Process worker(programPath(), app.command({"work", "--watch"}));
        app.dispatch({scripted("a")});
        QTRY_COMPARE_WITH_TIMEOUT(app.runs(), "a", 30000);
        const std::string healthy = readFile(app.file("config/view.php"));
        writeFile(app.file("config/view.php"), "<?php throw new LogicException('Half deployed');");
        QTRY_VERIFY_WITH_TIMEOUT(contains(worker.errorsSoFar(), "Half deployed"), 30000);
        app.dispatch({scripted("b")});
        QTest::qWait(300);
        COMPARE_TEXT(app.query("SELECT attempts FROM jobs"), "0");
        writeFile(app.file("config/view.php"), healthy);
        QTRY_COMPARE_WITH_TIMEOUT(app.runs(), "a b", 30000);
    }

    void maintenanceModeAndPausesHoldJobsBack() {
        const Laravel app;
        Process worker(programPath(), app.command({"work"}));
        app.dispatch({scripted("a")});
        QTRY_COMPARE_WITH_TIMEOUT(app.runs(), "a", 30000);
        const bool canPause = contains(app.artisan({"list", "--raw"}), "queue:pause");
        for (const auto& [hold, release] :
             {std::pair<Words, Words>{{"down"}, {"up"}},
              {{"queue:pause", "database:default"}, {"queue:resume", "database:default"}}}) {
            if (hold.size() == 1 || canPause) {
                const std::string before = app.runs();
                app.artisan(hold);
                QTest::qWait(60);
                app.dispatch({scripted("held")});
                QTest::qWait(500);
                QTRY_COMPARE(app.runs() + app.query("SELECT attempts FROM jobs"), before + "0");
                app.artisan(release);
                QTRY_COMPARE(app.runs(), before + " held");
            }
        }
    }

    void aFailureGoesWhereverTheApplicationKeepsThem() {
        const Laravel app("QUEUE_FAILED_DRIVER=null");
        app.dispatchInPhp({hooked("a", R"("throw")")});
        COMPARE_TEXT(each(app.workThroughPhp(), "event"), "failed");
        COMPARE_TEXT(app.query("SELECT count(*), (SELECT count(*) FROM jobs) FROM failed_jobs"), "0|0");
    }

    void classesWithAHandlerGoToItAndTheRestToPhp() {
        const Laravel app;
        app.dispatchInPhp({scripted("php"), scripted("program", "", "", "UniqueJob")});
        writeFile(app.file("h.json"),
                  R"({"App\\Jobs\\UniqueJob": {"command": ["echo", "hello"], "unique": {"id": "{key}"}}})");
        COMPARE_TEXT(each(app.workThroughPhp({"--handlers", app.file("h.json")}), "output"), " hello");
        COMPARE_TEXT(app.runs() + app.query("SELECT count(*) FROM cache_locks"), "php0");
    }

    void phpDiesWithTheWorker() {
        const Laravel app;
        app.dispatch({scripted("a", R"("pid")"), scripted("slow", R"("sleep:600000")")});
        Process worker(programPath(), app.command({"work", "--json"}));
        QTRY_COMPARE_WITH_TIMEOUT(app.runs() + app.query("SELECT count(*) FROM jobs"), "a slow1", 30000);
        QTest::qWait(200);
        worker.signal(SIGKILL);
        const std::string id = each(worker.finish(), "output");
        QVERIFY(parseInteger(id));
        QTRY_VERIFY(!isAlive(id));
    }
};

const bool phpRunnerSuite = registerSuite<PhpRunnerTest>();

} // namespace qs::test

#include "php_runner_test.moc"
