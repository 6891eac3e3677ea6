#include "actions/deletion.h"
#include "monitor/causes.h"
#include "payload/outgoing.h"
#include "support/actions.h"
#include "support/laravel.h"
#include "support/suite.h"

namespace qs::test {

class CausesTest : public QObject {
    Q_OBJECT

    static std::string onlyExplanation(const Laravel& app) {
        const std::vector<php::Value> rows = queuescope(app.command({"causes", "--json"})).rows();
        return rows.size() == 1 ? rows[0]["explanation"].text : cat(rows.size(), " causes");
    }

private Q_SLOTS:
    void messagesLoseWhatVaries() {
        for (const auto& [message, pattern] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"Order 1041 was declined (request 2be776c4-abc3-5c07-b75f-460de08c516d).",
                  "Order N was declined (request ID)."},
                 {"cURL error 28: timed out after 10.5 s", "cURL error N: timed out after N s"},
                 {"Can't find 'O'Brien' in \"a b\", sorry", "Can't find '…' in \"…\", sorry"},
                 {"No query results for model [App\\Models\\User] 3, 6, 9",
                  "No query results for model [App\\Models\\User] N"},
                 {"App\\V2\\Sync2Job broke for ann.lee+x@example.com.", "App\\V2\\Sync2Job broke for EMAIL."},
                 {"No such charge: ch_3MtwBwLkdIwHu7ix28a3tqPa", "No such charge: ID"},
                 {"no such table: a (SQL: select 'x')", "no such table: a"},
                 {"first\nsecond", "first"},
                 {"user@", "user@"},
                 {"", ""}}) {
            COMPARE_TEXT(messagePattern(message), pattern);
        }
    }

    void randomValuesNeverSplitACause() {
        Dice dice(11);
        const auto fill = [&] {
            return cat("Row ", dice.below(100000), " of '", toBase64(cat(dice.bits() >> 1U)), "' at 2027-",
                       dice.below(13), '-', dice.below(32), ' ', dice.below(24), ":0", dice.below(10), " by ",
                       randomUuid(), " costs ", dice.below(999), dice.oneIn(2) ? ".50" : "", " at /orders/",
                       dice.below(99), "/lines, hash ", QString::number(dice.bits() | (1ULL << 63U), 16).toStdString(),
                       "a0");
        };
        const std::string pattern = messagePattern(fill());
        for (int round = 0; round < 2000; ++round) {
            COMPARE_TEXT(messagePattern(fill()), pattern);
            std::string noise;
            std::generate_n(std::back_inserter(noise), dice.below(30),
                            [&] { return dice.pick({'\'', '"', '@', '.', '1', 'a', ' ', '\\', '\xc3', '-', 'N'}); });
            QVERIFY(messagePattern(noise).size() <= 5 * noise.size());
        }
    }

    void aNewReleaseFolderIsTheSameCause() {
        const auto idOf = [](const std::string& file, int line) {
            return Cause::of(formatException({"E", "x", file, line})).id();
        };
        QCOMPARE(idOf("/srv/releases/1/app/Jobs/A.php", 7), idOf("/srv/releases/2/app/Jobs/A.php", 7));
        QVERIFY(idOf("/srv/app/Jobs/A.php", 7) != idOf("/srv/app/Jobs/A.php", 8));
    }

    void theTallyFollowsNewDeletedAndRestoredRows() {
        const Database database;
        const auto workspace = database.workspace();
        CauseTally tally{Filter()};
        const auto count = [&] {
            return tally.look(*workspace, parseInteger(database.query("SELECT count(*) FROM failed_jobs"))).at(0).count;
        };
        database.addFailures(5);
        QCOMPARE(count(), 5);
        // Old rows are not read again, so this goes unnoticed.
        database.query("UPDATE failed_jobs SET exception = 'Other' WHERE id = 5");
        database.addFailures(2);
        QCOMPARE(count(), 7);
        performOn(database, deleteAction(JobKind::Failed, {2, 5}));
        QCOMPARE(count(), 5);
        undoOn(database);
        QCOMPARE(count(), 6);
        QCOMPARE(tally.look(*workspace).at(0).trend.back(), 6);
    }

    void aMissingModelIsGoneOrThereNow() {
        const Laravel app;
        app.dispatchInPhp(
            {R"({"job": "App\\Jobs\\ScriptedJob", "arguments": {"user": {"$model": "App\\Models\\User", "id": 2}}})"});
        app.query("UPDATE users SET id = 9 WHERE id = 2");
        app.workInPhp();
        VERIFY_CONTAINS(onlyExplanation(app), "User #2 is gone");
        app.query("UPDATE users SET id = 2 WHERE id = 9");
        VERIFY_CONTAINS(onlyExplanation(app), "are there now");
    }

    void tooManyAttemptsIsTracedToItsReason_data() {
        QTest::addColumn<QString>("job");
        QTest::addColumn<QString>("reason");
        QTest::newRow("crash") << toQString(scripted("a", R"("kill")")) << "its worker crashed";
        QTest::newRow("retry_after") << toQString(scripted("a", R"("kill")", R"("timeout": 200)"))
                                     << "longer than retry_after";
        QTest::newRow("overlap") << toQString(keyedJob("OverlappingJob", "k", R"("kill")"))
                                 << "uses WithoutOverlapping";
        QTest::newRow("deadline") << toQString(scripted("a", "", R"("retryFor": -5)")) << "its retryUntil had passed";
    }
    void tooManyAttemptsIsTracedToItsReason() {
        QFETCH(QString, job);
        QFETCH(QString, reason);
        const Laravel app;
        app.dispatchInPhp({job.toStdString()});
        app.start({"queue:work", "--once"})->finish();
        app.query("UPDATE jobs SET reserved_at = 1");
        app.workInPhp();
        VERIFY_CONTAINS(onlyExplanation(app), reason.toStdString());
    }

    void aJobThatCouldNotBeReservedNeverStarted() {
        const Database database;
        database.addFailures(2);
        const std::string head =
            R"(Illuminate\Database\QueryException: SQLSTATE[HY000]: General error: 5 database is locked (Connection: sqlite, SQL: update "jobs" set "reserved_at" = 1, "attempts" = 1 where "id" = 4) in /app/vendor/Connection.php:825)";
        database.query(
            cat("UPDATE failed_jobs SET exception = '", head,
                "\nStack trace:\n#0 /app/vendor/DatabaseQueue.php(3): ' || iif(id = 1, "
                "'Illuminate\\Queue\\DatabaseQueue->markJobAsReserved()', 'App\\Job->handle()') || '\n#1 {main}'"));
        std::set<std::string> explanations;
        for (const CauseGroup& group : CauseTally(Filter()).look(*database.workspace())) {
            explanations.insert(group.explanation.substr(0, 24));
        }
        QCOMPARE(explanations, (std::set<std::string>{"", "These jobs never started"}));
    }
};

const bool causesSuite = registerSuite<CausesTest>();

} // namespace qs::test

#include "causes_test.moc"
