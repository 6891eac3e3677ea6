#include "actions/deletion.h"
#include "actions/dispatch.h"
#include "actions/retry.h"
#include "support/actions.h"
#include "support/process.h"
#include "support/suite.h"

namespace qs::test {

class ActionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void peopleRetryingAtOnceQueueEachFailureOnce() {
        const Database database;
        database.addFailures(20000);
        std::vector<std::unique_ptr<Process>> people(3);
        std::ranges::generate(people, [&] {
            return std::make_unique<Process>(programPath(),
                                             Words{"retry", database.path(), "--all", "--yes", "--json"});
        });
        std::int64_t retried = 0;
        for (const auto& person : people) {
            retried += person->finish().rows().at(0)["done"].number;
        }
        QCOMPARE(retried, 20000);
        COMPARE_TEXT(
            database.query("SELECT count(*), count(DISTINCT payload), (SELECT count(*) FROM failed_jobs) FROM jobs"),
            "20000|20000|0");
    }

    void aRetryThatCannotRemoveItsFailureQueuesNothing() {
        const Database database;
        database.addFailures(1);
        database.query("CREATE TRIGGER stop BEFORE DELETE ON failed_jobs BEGIN SELECT raise(ABORT, 'no'); END");
        VERIFY_CONTAINS(errorOf([&] { performOn(database, retryAction({1})); }), ": no.");
        COMPARE_TEXT(database.query("SELECT count(*) FROM jobs"), "0");
    }

    void aRetrySkipsWhatCouldNotRunAndGoesOn() {
        const Database database;
        database.addFailures(4);
        database.query("UPDATE failed_jobs SET connection = 'redis' WHERE id = 1");
        database.query("UPDATE failed_jobs SET payload = 'nonsense' WHERE id = 2");
        database.query("UPDATE failed_jobs SET payload = json_set(json_remove(payload, '$.createdAt'), '$.retryUntil', "
                       "5) WHERE id = 3");
        const ActionReport report = performOn(database, retryAction(idsUpTo(5)));
        QCOMPARE(report.done, 1);
        QCOMPARE(report.skipped.size(), 4U);
        VERIFY_CONTAINS(report.skipped[1].reason, "\"redis\"");
        QCOMPARE(report.skippedFor(deadlineUnknownReason), std::vector<JobId>{3});
        COMPARE_TEXT(database.query("SELECT id FROM failed_jobs ORDER BY id"), "1 2 3");
    }

    void aRetryRenewsAPastDeadline() {
        Database database;
        database.clock = [] { return 5000; };
        database.addFailures(3);
        database.query("UPDATE failed_jobs SET payload = json_set(payload, '$.createdAt', 1000, '$.retryUntil', iif(id "
                       "= 3, 9000, 1600))");
        performOn(database, retryAction({1, 3}));
        performOn(database, retryAction({2}, {.retryFor = 60}));
        COMPARE_TEXT(database.query("SELECT payload ->> 'retryUntil' FROM jobs"), "5600 9000 5060");

        // A job first dispatched days ago is not given days.
        database.clock = [] { return 900'000; };
        database.addFailures(1);
        database.query(
            "UPDATE failed_jobs SET payload = json_set(payload, '$.createdAt', 1000, '$.retryUntil', 800000)");
        performOn(database, retryAction({4}));
        COMPARE_TEXT(database.query("SELECT payload ->> 'retryUntil' FROM jobs WHERE id = 4"), "903600");
    }

    void aDeleteSparesRunningJobsAndItsPreviewSaysWhatElseChanges() {
        const Database database;
        database.dispatch({scripted("running"), scripted("expired", "", "", "UniqueJob"),
                           cat(R"({"batch": [{"chain": [)", scripted("a"), ',', scripted("b"), "]}]}")});
        database.query("UPDATE jobs SET reserved_at = iif(id = 1, unixepoch(), 1) WHERE id < 3");
        const std::string before = dumpOf(database);
        Action deletion = deleteAction(JobKind::Waiting, idsUpTo(3));
        const ActionReport foreseen = preview(deletion, *database.workspace());
        COMPARE_TEXT(join(foreseen.warnings, " "), "This frees 1 unique lock. This settles 1 batch, where 1 job counts "
                                                   "as done. 1 chained job will not run: ScriptedJob.");
        COMPARE_TEXT(dumpOf(database), before);
        const ActionReport report = performOn(database, deletion);
        QCOMPARE(report.warnings, foreseen.warnings);
        COMPARE_TEXT(report.skipSummary().at(0), "1 skipped: A worker is running it.");
        COMPARE_TEXT(database.query("SELECT id FROM jobs"), "1");
        deletion.narrowTo(foreseen);
        QCOMPARE(deletion.ids, (std::vector<JobId>{2, 3}));
    }

    void aWrongDescriptionNamesThePlaceAndQueuesNothing_data() {
        QTest::addColumn<QString>("second");
        QTest::addColumn<QString>("message");
        for (const auto& [second, message] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"\n{\"job\": \"A\",}", "test: Invalid JSON at line 2, column 13"},
                 {R"({"job": "App\Jobs\A"})", "write each backslash of a class name twice"},
                 {R"({"job": "A", "qeue": "x"})", "[1].qeue is not a known key here"},
                 {R"({"job": "A", "job": "B"})", "\"job\" appears twice"},
                 {R"({"job": "A", "delay": -1})", "[1].delay must be a whole number"},
                 {R"({"job": "no class"})", "[1].job is not a PHP class name"},
                 {R"({"queue": "x"})", "[1] must have one of"},
                 {R"({"chain": [{"job": "A"}, {"job": "B", "tries": "x"}]})", "[1].chain[1].tries must be"},
                 {R"({"chain": [{"job": "A"}, {"job": "B", "retryFor": 5}]})",
                  "[1].chain[1].retryFor would count from now"},
                 {R"({"job": "A", "arguments": {"private:queue": "x"}})", "keeps for itself"},
                 {R"({"batch": []})", "[1].batch must have at least one job"},
                 {R"({"batch": [{"callable": ["A", "b"]}]})", "[1].batch[0] is a callable"},
                 {R"({"callable": ["A", "b", [1]]})", "[1].callable[2] must be an object"},
                 {R"({"job": "A", "arguments": {"list": [{"$model": "U", "id": 1}]}})",
                  "[1].arguments.list[0] is a model inside an array"},
                 {R"({"job": "A", "arguments": {"u": {"$model": "U"}}})", "[1].arguments.u.id must be"},
                 {R"({"job": "App\\Jobs\\UniqueJob"})", "needs the argument {key}"},
                 {R"({"job": "App\\Jobs\\EncryptedJob"})", "APP_KEY is not known"}}) {
            QTest::newRow(message) << QString(second) << QString(message);
        }
    }

    void aWrongDescriptionNamesThePlaceAndQueuesNothing() {
        QFETCH(QString, second);
        QFETCH(QString, message);
        const Database database;
        VERIFY_CONTAINS(
            errorOf([&] { database.dispatch({scripted("fine", "", "", "UniqueJob"), second.toStdString()}); }),
            message.toStdString());
        COMPARE_TEXT(database.query("SELECT count(*), (SELECT count(*) FROM cache_locks) FROM jobs"), "0|0");
    }

    void spacesAroundANameMakeNoOtherQueue() {
        const Database database;
        database.dispatch({R"({"job": " A ", "queue": "mail "})"});
        COMPARE_TEXT(database.query("SELECT queue, payload ->> 'displayName' FROM jobs"), "mail|A");
    }

    void strictModeDispatchesOnlyPlainCallables() {
        const Database database;
        const auto dispatch = [&](const std::string& text) {
            return errorOf([&] { dispatchDescribed(*database.workspace(), {}, {text, "d.json", true}); });
        };
        VERIFY_CONTAINS(dispatch(scripted("a")), "job would be a serialized object");
        VERIFY_CONTAINS(dispatch(R"({"callable": ["A", "b", {"x": "O:3:\"Bad\":0:{}"}]})"), "holds a serialized Bad");
        COMPARE_TEXT(dispatch(R"({"callable": ["A", "b", {"x": 1}]})"), "");
        COMPARE_TEXT(database.query("SELECT payload ->> 'displayName', payload ->> '$.data.command' FROM jobs"),
                     R"(A@b|a:1:{s:16:"storableCallable";a:3:{i:0;s:1:"A";i:1;s:1:"b";i:2;a:1:{s:1:"x";i:1;}}})");
    }
};

const bool actionsSuite = registerSuite<ActionsTest>();

} // namespace qs::test

#include "actions_test.moc"
