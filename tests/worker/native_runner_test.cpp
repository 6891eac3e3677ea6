#include "php/json.h"
#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"
#include "worker/handlers_file.h"

namespace qs::test {

/// What the differential test cannot reach: programs, Maravel's callables, strict mode, and true concurrency.
class NativeRunnerTest : public QObject {
    Q_OBJECT

    static WorkerStatus runScript(const Database& database, const std::string& script,
                                  const std::string& declarations = {}) {
        writeFile(database.file("handler.sh"), script);
        writeFile(database.file("h.json"), cat(R"({"Job": {"command": ["sh", "handler.sh"])", declarations, "}}"));
        return workUntilEmpty(database.source(), readHandlersFile(database.file("h.json")));
    }

    static std::string callable(std::string_view label, std::string_view script = {}) {
        return cat(R"({"maravel": true, "callable": ["App\\Services\\RunLog", "note", {"label": ")", label,
                   R"(", "script": [)", script, "]}]}");
    }

private Q_SLOTS:
    void aProgramGetsTheJobAndFreshRowsOnItsInput() {
        const Database database;
        database.dispatch(
            {R"x({"job": "Job", "arguments": {"text": "$(touch hacked)", "one": {"$model": "App\\Person", "id": "first"},
                               "many": {"$model": "App\\User", "id": [3, 9, 1]}}})x"});
        const php::Value shown = queuescope({"show", database.path(), "job", "1", "--json"}).rows().at(0);
        QCOMPARE(
            runScript(database, "cat > input.json", R"(, "models": {"App\\Person": {"table": "users", "key": "name"}})")
                .done,
            1);
        const php::Value input = php::decodeJson(readFile(database.file("input.json")));
        COMPARE_TEXT(php::encodeJson(input["data"]), php::encodeJson(shown["data"]));
        COMPARE_TEXT(php::encodeJson(input["models"]["0"]["row"]), R"({"id":1,"name":"first"})");
        COMPARE_TEXT(php::encodeJson(input["models"]["1"]["rows"]),
                     R"([{"id":3,"name":"third"},{"id":1,"name":"first"}])");
        QCOMPARE(input["attempts"].number, 1);
        QVERIFY(!QFile::exists(toQString(database.file("hacked"))));
    }

    void aProgramsEndingDecidesTheOutcome_data() {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("expected");
        QTest::newRow("error") << "echo 'it broke' >&2; exit 3"
                               << "failed on 3: Queuescope\\HandlerFailed: it broke in";
        QTest::newRow("silent") << "exit 4" << "exited with status 4";
        QTest::newRow("crash") << "kill -9 $$" << "killed by signal 9";
        QTest::newRow("release") << "echo release 45 >&3" << "waiting 1|45";
        QTest::newRow("fail") << "echo 'fail no such order' >&3; exit 1"
                              << "failed on 1: Queuescope\\HandlerGaveUp: no such order";
        QTest::newRow("output is no reply") << "echo fail; yes | head -c 5000000" << "done";
        QTest::newRow("wrong reply") << "echo relase >&3" << "\"relase\" is neither";
    }

    void aProgramsEndingDecidesTheOutcome() {
        QFETCH(QString, script);
        QFETCH(QString, expected);
        const Database database;
        // More input than a pipe holds, which these programs never read.
        database.dispatch({cat(R"({"job": "Job", "arguments": {"text": ")", std::string(200000, 'x'), "\"}}")});
        const WorkerStatus status = runScript(database, script.toStdString(), R"(, "tries": 3)");
        const std::string waiting = database.query("SELECT attempts, available_at - created_at FROM jobs");
        VERIFY_CONTAINS(status.done > 0     ? "done"
                        : status.failed > 0 ? cat("failed on ", status.released + 1, ": ",
                                                  database.query("SELECT exception FROM failed_jobs"))
                                            : "waiting " + waiting,
                        expected.toStdString());
    }

    void aTimeoutEndsTheWholeProcessGroup() {
        const Database database;
        database.dispatch({R"({"job": "Job"})"});
        QCOMPARE(runScript(database, "sleep 600 & echo $! > child; wait", R"(, "timeout": 1)").failed, 1);
        const std::string status = cat("/proc/", trimmed(readFile(database.file("child"))), "/status");
        QTRY_VERIFY(!contains(readFile(status), "(sleeping)"));
        VERIFY_CONTAINS(database.query("SELECT exception FROM failed_jobs"), "Job has timed out.");
    }

    void aWrongHandlersFileNamesThePlace() {
        const Database database;
        const auto problem = [&](std::string_view text) {
            writeFile(database.file("h.json"), text);
            return errorOf([&] { readHandlersFile(database.file("h.json")); });
        };
        VERIFY_CONTAINS(problem(R"({"A": {"command": "python3 x.py"}})"), "h.json: A.command must be a list");
        VERIFY_CONTAINS(problem(R"({"A": {"command": ["no-such-program"]}})"),
                        "A.command[0] names \"no-such-program\"");
        VERIFY_CONTAINS(problem(R"({"A": {"command": ["true"], "trys": 3}})"), "A.trys is not a known key");
        VERIFY_CONTAINS(problem(R"({"A": {"command": ["true"], "unique": {"id": "{x"}}})"),
                        "A.unique.id has a { that is never closed");
        VERIFY_CONTAINS(problem("[1]"), "the top level must be an object");
        COMPARE_TEXT(
            problem(
                "\xef\xbb\xbf// saved on Windows\r\n{\"\\\\A@b\": {\"command\": [\"true\"], \"tries\": \"3\"}}\r\n"),
            "");
    }

    void overlappingJobsNeverRunTogether() {
        const Database database;
        database.dispatch(std::vector<std::string>(12, R"({"job": "Job", "arguments": {"account": 1}})"));
        writeFile(
            database.file("h.json"),
            R"({"Job": {"command": ["sh", "-c", "mkdir busy && sleep 0.02 && rmdir busy || echo fail >&3"], "tries": 0,
                                                       "withoutOverlapping": {"key": "{account}", "shared": true}}})");
        const WorkerStatus status =
            workUntilEmpty(database.source(), readHandlersFile(database.file("h.json")), {.concurrency = 4});
        QCOMPARE(status.done, 12);
        QVERIFY(status.released > 0);
        COMPARE_TEXT(database.query("SELECT count(*) FROM cache_locks"), "0");
    }

    void callablesRunInChainsAndBatches() {
        const Database database;
        database.dispatch({cat(R"({"batch": [{"chain": [)", callable("a"), ',', callable("b"), "]},", callable("c"),
                               R"(], "then": )", callable("then"), '}'),
                           cat(R"({"chain": [)", callable("x", R"("throw")"), ',', callable("never"), R"(], "catch": )",
                               callable("caught"), '}')});
        database.work({}, {.strict = true});
        COMPARE_TEXT(database.runs(), "a c x b caught then");
        COMPARE_TEXT(database.query("SELECT total_jobs, pending_jobs, finished_at IS NOT NULL FROM job_batches"),
                     "3|0|1");
    }

    void readsACallableStoredAsJson() {
        const Database database;
        database.query(
            R"(INSERT INTO jobs VALUES (1, 'default', json_object('job', 'K\Queue\CallQueuedHandler@call', 'data', json_object('commandName',
            'K\Queue\CallQueuedCallable', 'command', '{"storableCallable":["App\\Services\\RunLog","note",{"label":"json"}]}')), 0, NULL, 1, 1))");
        database.work();
        COMPARE_TEXT(database.runs(), "json");
    }

    void strictModeFailsSerializedObjects() {
        const Database database;
        database.dispatch({scripted("object", "", R"("tries": 5)"), callable("plain")});
        database.work({}, {.strict = true});
        COMPARE_TEXT(database.runs(), "plain");
        VERIFY_CONTAINS(
            database.query("SELECT exception FROM failed_jobs"),
            "Strict mode refuses serialized objects, and this job holds one of class App\\Jobs\\ScriptedJob");
    }

    void theNextLinkAndTheFinishedOneChangeTogether() {
        const Database database;
        database.dispatch({cat(R"({"chain": [)", scripted("a"), ',', scripted("b"), "]}")});
        database.query("CREATE TRIGGER stop BEFORE INSERT ON jobs BEGIN SELECT raise(ABORT, 'not now'); END");
        {
            Engine engine(database.source(), makeNativeRunner(database.handlers(), {}), {});
            QTRY_VERIFY(contains(engine.status().error, "not now"));
        }
        COMPARE_TEXT(database.query("SELECT id FROM jobs"), "1");
        database.query("DROP TRIGGER stop");
        database.work();
        COMPARE_TEXT(database.runs(), "a b");
    }

    void aModelOnAnUnknownTableIsNeverCalledGone() {
        const Database database;
        database.dispatch(
            {R"({"job": "App\\Jobs\\ForgivingJob", "arguments": {"x": {"$model": "App\\Invoice", "id": 1}}})",
             R"({"job": "App\\Jobs\\ForgivingJob", "arguments": {"x": {"$model": "App\\User", "id": 9, "connection": "crm"}}})"});
        const WorkerStatus status = database.work();
        QCOMPARE(status.leftAlone.size(), 2U);
        VERIFY_CONTAINS(status.leftAlone.rbegin()->first, "There is no table invoices");
        COMPARE_TEXT(database.query("SELECT count(*), sum(attempts) FROM jobs"), "2|0");
    }
};

const bool nativeRunnerSuite = registerSuite<NativeRunnerTest>();

} // namespace qs::test

#include "native_runner_test.moc"
