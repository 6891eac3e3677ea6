#include "actions/batch_actions.h"
#include "actions/deletion.h"
#include "actions/rescheduling.h"
#include "actions/retry.h"
#include "support/actions.h"
#include "support/laravel.h"
#include "support/suite.h"

namespace qs::test {

/// Each action through its command, with Laravel's own worker as the judge of the result.
class LaravelActionsTest : public QObject {
    Q_OBJECT

    static std::string said(const Laravel& app, const Words& words) {
        const Finished result = queuescope(app.command(words));
        return result.out + result.err;
    }

private Q_SLOTS:
    void aRetryIsSpreadOrSentElsewhere_data() { addDriverRows(); }
    void aRetryIsSpreadOrSentElsewhere() {
        QFETCH(sql::Driver, driver);
        Laravel app("", driver);
        app.clock = [] { return 5000; };
        app.addFailures(4);
        QCOMPARE(performOn(app, retryAction({4, 3, 2, 1}, {.spread = 60, .queue = "it's slow"})).done, 4);
        COMPARE_TEXT(app.query("SELECT queue, available_at FROM jobs ORDER BY id"),
                     "it's slow|5000 it's slow|5015 it's slow|5030 it's slow|5045");
        app.workInPhp("it's slow");
        COMPARE_TEXT(app.runs(), "f1 f2 f3 f4");
    }

    void editedArgumentsReachTheJobAlsoWhenEncrypted() {
        const Laravel app;
        const std::string arguments =
            R"(", "arguments": {"label": "old", "user": {"$model": "App\\Models\\User", "id": 1}}})";
        app.dispatchInPhp(
            {R"({"job": "App\\Jobs\\ScriptedJob)" + arguments, R"({"job": "App\\Jobs\\EncryptedJob)" + arguments});
        app.query("DELETE FROM users WHERE id = 1");
        app.workInPhp();
        VERIFY_CONTAINS(said(app, {"retry", "1", "--set", "user.id=two"}), "user.id must be a whole number");
        VERIFY_CONTAINS(said(app, {"retry", "1", "--set", "lable=x"}), "It has no argument lable. It has label, ");
        VERIFY_CONTAINS(said(app, {"retry", "1", "2", "--set", "label=Zoë=\"1\"", "--set", "user.id=2"}),
                        "Retried 2 failed jobs");
        COMPARE_TEXT(app.query("SELECT payload LIKE '%Zo_u00eb%' FROM jobs"), "1 0");
        QVERIFY(!contains(said(app, {"history"}), "Zoë"));
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "Zoë=\"1\" for second Zoë=\"1\" for second");
    }

    void phpRenewsADeadlineAndAMissingModelStopsNothing() {
        const Laravel app;
        app.dispatchInPhp(
            {R"({"job": "App\\Jobs\\DeadlineJob", "arguments": {"label": "gone", "user": {"$model": "App\\Models\\User", "id": 1}}})",
             scripted("late", R"("fail")", "", "DeadlineJob")});
        app.query("DELETE FROM users WHERE id = 1");
        app.workInPhp();
        app.query("UPDATE failed_jobs SET payload = json_set(payload, '$.retryUntil', 1600, '$.createdAt', 1000)");
        const std::string report = said(app, {"retry", "--all", "--yes"});
        VERIFY_CONTAINS(report, "Retried 2 failed jobs");
        VERIFY_CONTAINS(report, "1 model is missing: User #1");
        COMPARE_TEXT(app.query("SELECT round((payload ->> 'retryUntil' - available_at) / 100.0) FROM jobs"), "6 72");
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "late late");
    }

    void aRetryWarnsOfACancelledBatchAndOfAQueuedTwin() {
        const Laravel app;
        app.dispatchInPhp(
            {batchOf({scripted("a", R"("throw")")}), scripted("b", R"("throw")"), scripted("c", R"("throw")")});
        app.workInPhp();
        app.query("INSERT INTO jobs (queue, payload, attempts, available_at, created_at) SELECT queue, payload, 0, 1, "
                  "1 FROM failed_jobs WHERE id = 2");
        COMPARE_TEXT(said(app, {"retry", "3", "--dry-run"}), "Would retry 1 failed job.\n");
        const std::string warned = said(app, {"retry", "--all", "--dry-run"});
        VERIFY_CONTAINS(warned, "1 job belongs to a cancelled batch");
        VERIFY_CONTAINS(warned, "1 job is already queued under the same uuid");
        COMPARE_TEXT(app.query("SELECT count(*) FROM failed_jobs"), "3");
    }

    void waitingJobsAreRunDelayedMovedReleasedAndCleared_data() { addDriverRows(); }
    void waitingJobsAreRunDelayedMovedReleasedAndCleared() {
        QFETCH(sql::Driver, driver);
        const Laravel app("", driver);
        app.dispatchInPhp({scripted("early", "", R"("delay": 900)"), scripted("held"), scripted("moved"),
                           scripted("expired", "", R"("tries": 3)"), scripted("running"),
                           scripted("cleared", "", R"("queue": "junk")")});
        app.query(cat("UPDATE jobs SET attempts = 1, reserved_at = CASE WHEN id = 4 THEN 5 ELSE ", systemTime(),
                      " END WHERE id IN (4, 5)"));
        COMPARE_TEXT(said(app, {"run-now", "1", "2"}), "Readied 1 job.\n1 skipped: It is due already. (#2)\n");
        COMPARE_TEXT(said(app, {"delay", "2", "5", "--for", "15m"}),
                     "Delayed 1 job for 15 min.\n1 skipped: A worker is running it. (#5)\n");
        COMPARE_TEXT(said(app, {"move", "--filter", "moved", "--to", " other ", "--yes"}), "Moved 1 job to other.\n");
        COMPARE_TEXT(said(app, {"release", "--filter", "state:expired", "--yes"}), "Released 1 expired reservation.\n");
        COMPARE_TEXT(app.query("SELECT attempts, reserved_at FROM jobs WHERE id = 4"), "1|null");
        VERIFY_CONTAINS(said(app, {"clear", "junk"}), "This would delete 1 job of junk");
        COMPARE_TEXT(said(app, {"clear", "junk", "--yes"}), "Deleted 1 job of junk.\n");
        app.workInPhp("default,other,junk");
        COMPARE_TEXT(app.runs(), "early expired moved");
    }

    void deletingAJobLetsItsTwinBeDispatchedAndItsBatchFinish() {
        const Laravel app;
        app.dispatchInPhp({keyedJob("UniqueJob", "a"), keyedJob("UniqueJob", "b"), keyedJob("HashedUniqueJob", "c"),
                           keyedJob("HashedUniqueJob", "d"),
                           batchOf({chainOfJobs({scripted("x"), scripted("y")}), scripted("z")}, R"("then": "then")")});
        const std::string report = said(app, {"delete", "job", "1", "3", "5"});
        VERIFY_CONTAINS(report, "frees 2 unique locks");
        QVERIFY(!contains(report, "callback"));
        app.dispatchInPhp({keyedJob("UniqueJob", "a"), keyedJob("UniqueJob", "b"), keyedJob("HashedUniqueJob", "c"),
                           keyedJob("HashedUniqueJob", "d")});
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "job-b job-d z then job-a job-c");
    }

    void withoutPhpALockIsFreedOnlyWhenItsHolderIsCertain() {
        const Laravel app;
        app.dispatchInPhp(
            {keyedJob("HashedUniqueJob", "c"), keyedJob("HashedUniqueJob", "d"), keyedJob("HashedUniqueJob", "e")});
        app.query("UPDATE jobs SET payload = json_remove(payload, '$.\"illuminate:log:context\"')");
        VERIFY_CONTAINS(performOn(app, deleteAction(JobKind::Waiting, {1})).warnings.at(0),
                        "1 job may hold a unique lock");
        COMPARE_TEXT(app.query("SELECT count(*) FROM cache_locks"), "3");
        performOn(app, deleteAction(JobKind::Waiting, {2, 3}));
        COMPARE_TEXT(app.query("SELECT count(*) FROM cache_locks"), "0");
    }

    void aBatchIsCancelledRetriedAndPruned() {
        const Laravel app;
        app.dispatchInPhp({batchOf({scripted("a", R"("throw")")}, R"("allowFailures": true, "then": "then")"),
                           scripted("other", R"("throw")")});
        app.workInPhp();
        COMPARE_TEXT(said(app, {"batch", "retry", "--filter", "state:failed", "--yes"}), "Retried 1 failed job.\n");
        app.dispatchInPhp({batchOf({scripted("skipped", "", "", "CancellableJob")})});
        const std::string newest = app.query("SELECT max(id) FROM job_batches");
        COMPARE_TEXT(said(app, {"batch", "cancel", newest}), "Cancelled 1 batch.\n");
        VERIFY_CONTAINS(said(app, {"prune", "batches", "--older-than", "0s", "--yes"}), "It still has jobs on a queue");
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "a other a then");
        COMPARE_TEXT(said(app, {"prune", "batches", "--older-than", "1h", "--yes"}), "Deleted 0 batches.\n");
        VERIFY_CONTAINS(said(app, {"prune", "batches", "--older-than", "24", "--yes"}), "needs a unit");
        COMPARE_TEXT(said(app, {"prune", "batches", "--older-than", "0s", "--yes"}), "Deleted 2 batches.\n");
    }

    void aPauseHoldsTheWorkersThatKnowIt() {
        const Laravel app;
        const bool known = app.source().settings.laravelVersion >= LaravelVersion(12, 40);
        app.dispatchInPhp({scripted("a")});
        QCOMPARE(contains(said(app, {"pause", "default"}), "ignore a pause"), !known);
        COMPARE_TEXT(app.query("SELECT key, value FROM cache"), "test-illuminate:queue:paused:database:default|b:1;");
        app.workInPhp();
        COMPARE_TEXT(app.runs(), known ? "" : "a");
        VERIFY_CONTAINS(said(app, {"resume", "--all"}), "Resumed 1 queue (default)");
        COMPARE_TEXT(app.query("SELECT count(*) FROM cache"), "0");
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "a");
    }

    void aRestartStopsLaravelsWorker() {
        const Laravel app;
        app.dispatchInPhp({scripted("a")});
        const auto worker = app.start({"queue:work", "--sleep=0.05"});
        QTRY_COMPARE_WITH_TIMEOUT(app.runs(), "a", 20000);
        COMPARE_TEXT(said(app, {"restart"}), "Signalled the workers.\n");
        QCOMPARE(worker->finish().status, 0);
    }
};

const bool laravelActionsSuite = registerSuite<LaravelActionsTest>();

} // namespace qs::test

#include "laravel_actions_test.moc"
