#include "monitor/diagnosis.h"
#include "queue/glance.h"
#include "support/actions.h"
#include "support/laravel.h"
#include "support/suite.h"

namespace qs::test {

/// Each finding: a state in which it must stay silent, the state that it is for, and its fix.
class DoctorTest : public QObject {
    Q_OBJECT

    /// "code:subject" for each finding; batches and locks have no subject that a test could state.
    static std::string findings(const Database& database) {
        std::vector<std::string> found;
        for (const Problem& problem :
             diagnose(*database.source().open(Access::Read), Diagnosis::Scope::Everything).problems) {
            const bool plain =
                problem.kind->subjectKind == SubjectKind::Job || problem.kind->subjectKind == SubjectKind::Queue;
            for (const Finding& finding : problem.findings) {
                found.push_back(cat(problem.kind->code, plain ? ':' + finding.subject : ""));
            }
        }
        return join(found, " ");
    }

    static void fixAll(const Database& database) {
        for (const Problem& problem : diagnose(*database.workspace(), Diagnosis::Scope::Everything).problems) {
            std::ranges::for_each(problem.fixes,
                                  [&](const Action& fix) { QVERIFY(performOn(database, fix).done > 0); });
        }
    }

    static std::string batchStates(const Laravel& app) {
        std::vector<std::string> states;
        for (const php::Value& row : queuescope(app.command({"batches", "--json"})).rows()) {
            states.push_back(row["state"].text);
        }
        return join(states, " ");
    }

    static void workOnce(const Laravel& app) { app.start({"queue:work", "--once", "--sleep=0"})->finish(); }
    /// As if that much time had passed since the jobs' last change.
    static void age(const Database& database, Seconds seconds) {
        database.query(
            cat("UPDATE jobs SET reserved_at = reserved_at - ", seconds, ", available_at = available_at - ", seconds));
    }

private Q_SLOTS:
    void aClearedQueueLeavesAnOrphanThatDropsDispatches() {
        const Laravel app;
        app.dispatchInPhp({keyedJob("UniqueJob", "first"), keyedJob("UniqueJob", "second", "", R"("queue": "other")"),
                           keyedJob("HashedUniqueJob", "h", "", R"("queue": "other")")});
        app.query("UPDATE cache_locks SET expiration = expiration + 900");
        COMPARE_TEXT(findings(app), "");
        app.artisan({"queue:clear", "--force"});
        const Finished doctor = queuescope(app.command({"doctor", "--json"}));
        QCOMPARE(doctor.status, 1);
        QCOMPARE(doctor.rows().size(), 1U);
        VERIFY_CONTAINS(doctor.rows()[0]["subject"].text, "first");
        VERIFY_CONTAINS(doctor.rows()[0]["fix"].text,
                        cat("queuescope unlock SOURCE '", doctor.rows()[0]["subject"].text, '\''));
        COMPARE_TEXT(queuescope(app.command({"unlock", "--filter", "state:orphan", "--yes"})).out,
                     "Released 1 lock.\n");
        QCOMPARE(queuescope(app.command({"doctor"})).status, 0);
        app.dispatchInPhp({keyedJob("UniqueJob", "first")});
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "job-first");
    }

    void aPrintedFixRunsAsItStands() {
        const Database database;
        database.addFailures(1);
        queuescope({"pause", database.path(), "mail", "--cache-prefix", "it's"});
        const std::string report = queuescope({"doctor", database.path(), "--cache-prefix", "it's", "--read-only"}).out;
        const std::string fix =
            cat("queuescope resume ", database.path(), " --cache-prefix ", shellQuoted("it's"), " mail\n");
        VERIFY_CONTAINS(report, fix);
        QCOMPARE(queuescope({"resume", database.path(), "--cache-prefix", "it's", "mail"}).status, 0);
        const Words doctor{"doctor", database.path(), "--cache-prefix", "it's"};
        VERIFY_CONTAINS(queuescope(doctor).out, "No problems found. There are failed jobs");
        database.query("DELETE FROM failed_jobs");
        COMPARE_TEXT(queuescope(doctor).out, "No problems found.\n");
    }

    void aLockIsNoOrphanWhileItsHolderMayBeOutOfSight() {
        const Database database;
        database.query(
            R"(INSERT INTO cache_locks VALUES ('test-laravel_unique_job:App\Jobs\A:1', 'o', unixepoch() + 99), ('other-laravel_unique_job:App\Jobs\A:1', 'o', unixepoch() + 99))");
        const auto unknowns = [&] {
            const std::vector<LinkedLock> locks = matchingLocks(*database.workspace(), {});
            return cat(locks.at(0).unknown, locks.at(1).holderText(), ' ', locks.at(1).unknown);
        };
        VERIFY_CONTAINS(unknowns(), "prefix is not this application's.unknown The jobs table has never had a row");
        database.dispatch({R"({"job": "App\\Jobs\\A", "arguments": {"year": 2027}})"});
        VERIFY_CONTAINS(unknowns(), "unknown 1 queued job could hold it");
        COMPARE_TEXT(findings(database), "");
        database.query("DELETE FROM jobs");
        COMPARE_TEXT(findings(database), "orphan-lock");
    }

    void aKilledWorkerLeavesAReservationAndThenAnOverlapLockThatBurnsTries() {
        const Laravel app;
        app.dispatchInPhp({keyedJob("OverlappingJob", "ledger", R"("kill")", R"("tries": 4)"),
                           keyedJob("OverlappingJob", "ledger", "", R"("tries": 4)")});
        workOnce(app);
        app.query("UPDATE cache_locks SET expiration = expiration + 900");
        workOnce(app);
        const LinkedLock linked = matchingLocks(*app.workspace(), {}).at(0);
        COMPARE_TEXT(cat(linked.holderText(), ' ', linked.waiters.at(0)), "job 1 3");
        COMPARE_TEXT(findings(app), "");
        app.query("UPDATE jobs SET available_at = available_at - 10");
        workOnce(app);
        COMPARE_TEXT(findings(app), "overlap-burning-attempts:4");
        age(app, 95);
        COMPARE_TEXT(findings(app), "overlap-burning-attempts:4 expired-reservation:1");
        fixAll(app);
        COMPARE_TEXT(findings(app), "orphan-lock overlap-burning-attempts:1 overlap-burning-attempts:4");
        fixAll(app);
        app.workInPhp();
        COMPARE_TEXT(cat(findings(app), app.runs()), "job-ledger job-ledger job-ledger");
    }

    void aJobThatKillsEachWorkerIsACrashLoopAndAReleasedOneIsNot() {
        const Laravel app;
        app.dispatchInPhp({scripted("patient", R"("release", "release", "kill")", R"("tries": 9)")});
        for (int run = 0; run < 3; ++run) {
            workOnce(app);
        }
        age(app, 91);
        COMPARE_TEXT(findings(app), "expired-reservation:3");
        app.query("DELETE FROM jobs");
        app.dispatchInPhp({scripted("deadly", R"("kill", "kill", "kill")", R"("tries": 9)")});
        for (int run = 0; run < 3; ++run) {
            workOnce(app);
            age(app, 91);
        }
        COMPARE_TEXT(findings(app), "crash-loop:4 expired-reservation:4");
    }

    void oldJobsMeanNoWorkerOnlyWhenNoneIsTaken() {
        const Laravel app;
        app.dispatch(std::vector(150, scripted("slow", "")));
        app.dispatch({scripted("later", "", R"("queue": "later", "delay": 9000)")});
        COMPARE_TEXT(findings(app), "");
        age(app, 600);
        COMPARE_TEXT(findings(app), "no-worker:default");
        queuescope(app.command({"pause", "default"}));
        COMPARE_TEXT(findings(app), "queue-paused:default");
        fixAll(app);
        const auto worker = app.start({"queue:work", "--rest=0.1"});
        QTRY_VERIFY_WITH_TIMEOUT(!app.runs().empty(), 20000);
        COMPARE_TEXT(findings(app), "");
    }

    void aBacklogGrowsWhenMoreArrivesThanCanBeTaken() {
        Database database;
        database.dispatch(std::vector(200, scripted("a")));
        database.request.now = 10'000;
        const auto withRunningFor = [&](Seconds seconds) {
            database.query(cat("UPDATE jobs SET available_at = 9800 + id, reserved_at = iif(id <= 2, 10000 - ", seconds,
                               ", NULL)"));
            return findings(database);
        };
        COMPARE_TEXT(withRunningFor(1), "");
        COMPARE_TEXT(withRunningFor(20), "backlog-growing:default");
        // One burst is worked off in the end, however slowly.
        database.query("UPDATE jobs SET available_at = 9800");
        COMPARE_TEXT(findings(database), "");
    }

    void aTimeoutMustEndBeforeRetryAfter() {
        const Laravel app;
        app.dispatchInPhp({scripted("fine", "", R"("timeout": 89)")});
        COMPARE_TEXT(findings(app), "");
        app.dispatchInPhp({scripted("long", "", R"("timeout": 120)"), scripted("long", "", R"("timeout": 120)")});
        COMPARE_TEXT(findings(app), "timeout-exceeds-retry-after:2");
    }

    void attemptsNearTheColumnsLimit_data() { addDriverRows(); }
    void attemptsNearTheColumnsLimit() {
        QFETCH(sql::Driver, driver);
        const Laravel app("", driver);
        app.dispatchInPhp({scripted("a", "", R"("tries": 0)"), scripted("b", "", R"("tries": 0)")});
        app.query("UPDATE jobs SET attempts = id * 125");
        COMPARE_TEXT(findings(app), driver == sql::Driver::Mysql ? "attempts-near-limit:2" : "");
    }

    void aBatchMissesJobsThatWereClearedAway() {
        const Laravel app;
        app.dispatchInPhp({batchOf({scripted("a"), chainOfJobs({scripted("b"), scripted("c")}), scripted("d")},
                                   R"("then": "then")")});
        workOnce(app);
        COMPARE_TEXT(findings(app) + batchStates(app), "running");
        app.query("DELETE FROM jobs WHERE id = 2");
        COMPARE_TEXT(cat(findings(app), ' ', batchStates(app)), "batch-missing-jobs missing-jobs");
        fixAll(app);
        app.workInPhp();
        COMPARE_TEXT(cat(findings(app), app.runs(), ' ', batchStates(app)), "a d then finished");
    }

    void aBatchWithJobsThatCannotBeReadIsNotJudged() {
        Laravel app;
        app.dispatchInPhp({batchOf({scripted("a", "", "", "EncryptedJob")})});
        app.request.envFile.clear();
        COMPARE_TEXT(findings(app), "");
    }

    void aFailedLinkStrandsItsBatchAndAPlainFailureDoesNot() {
        const Laravel app;
        app.dispatchInPhp({batchOf({scripted("plain", R"("throw")")}, R"("allowFailures": true)")});
        app.workInPhp();
        COMPARE_TEXT(findings(app) + batchStates(app), "failed");
        app.dispatchInPhp({batchOf({chainOfJobs({scripted("a", R"("throw")"), scripted("b")})},
                                   R"("allowFailures": true, "finally": "finally")")});
        app.workInPhp();
        COMPARE_TEXT(cat(findings(app), ' ', batchStates(app)), "batch-stranded stranded failed");
        fixAll(app);
        COMPARE_TEXT(findings(app) + batchStates(app), "running failed");
        app.workInPhp();
        COMPARE_TEXT(batchStates(app), "finished failed");
    }

    void countersGoWrongThroughAMissingModelOrADoubleRun() {
        const Laravel app;
        app.dispatchInPhp(
            {batchOf(
                 {R"({"job": "App\\Jobs\\ScriptedJob", "arguments": {"user": {"$model": "App\\Models\\User", "id": 1}}})"},
                 R"("allowFailures": true)"),
             batchOf({scripted("twice")})});
        app.query("DELETE FROM users");
        app.query("INSERT INTO jobs (queue, payload, attempts, available_at, created_at) SELECT queue, payload, 0, "
                  "available_at, 1 FROM jobs WHERE id = 2");
        COMPARE_TEXT(findings(app), "duplicate-uuid:3 batch-bad-counters");
        app.workInPhp();
        COMPARE_TEXT(findings(app), "batch-bad-counters batch-bad-counters");
        fixAll(app);
        COMPARE_TEXT(findings(app) + app.query("SELECT pending_jobs, failed_jobs FROM job_batches ORDER BY id"),
                     "1|1 0|0");
    }

    void twinsAreFoundOnTheQueueAndAmongTheFailures() {
        const Laravel app;
        app.dispatchInPhp({scripted("a", R"("throw")"), scripted("b", R"("throw")")});
        app.workInPhp();
        app.artisan({"queue:retry", app.query("SELECT uuid FROM failed_jobs WHERE id = 2")});
        COMPARE_TEXT(findings(app), "");
        app.query("INSERT INTO jobs (queue, payload, attempts, available_at, created_at) SELECT queue, payload, 0, "
                  "unixepoch(), 1 FROM failed_jobs, (SELECT 1 UNION SELECT 2)");
        COMPARE_TEXT(findings(app), "duplicate-uuid:5 duplicate-uuid:4");
        fixAll(app);
        COMPARE_TEXT(findings(app) + app.query("SELECT id FROM jobs UNION ALL SELECT id FROM failed_jobs"), "3 4");
    }

    void aPayloadIsUnreadableWhenCutButNotWhenTheKeyIsUnknown() {
        Laravel app;
        app.dispatchInPhp({scripted("secret", "", "", "EncryptedJob"), scripted("cut"), R"({"string": "data"})"});
        app.request.envFile.clear();
        COMPARE_TEXT(findings(app), "");
        app.query("UPDATE jobs SET payload = substr(payload, 1, 300) WHERE id = 2");
        COMPARE_TEXT(findings(app), "unreadable-payload:2");
    }

    void skimmingPassesNoPayloadThatCannotBeRead() {
        Dice dice(13);
        const Settings settings;
        const Database database;
        database.dispatch(
            {R"({"job": "A", "timeout": 5, "arguments": {"a": [1, -2.5, true, null, {"b": "é\"x"}], "private:c": {"$model": "U", "id": 3}}})"});
        const Job whole = *database.workspace()->requireJobs().find(1);
        int damaged = 0;
        for (int round = 0; round < 20'000; ++round) {
            Job row = whole;
            row.payload.replace(static_cast<std::size_t>(dice.below(static_cast<int>(row.payload.size()))),
                                static_cast<std::size_t>(dice.below(2)),
                                dice.pick({"", "1", "-", ":", ";", "}", "{", "\\", "\"", "s", "N", "O", " ", "."}));
            const Payload payload = readPayload(row.payload, {});
            const glance::Soundness glanced = glance::soundness({row, settings, 0});
            QVERIFY2(glanced.readable == payload.isReadable() &&
                         glanced.timeout == payload.envelope["timeout"].toInteger(),
                     row.payload.c_str());
            damaged += glanced.readable ? 0 : 1;
        }
        QVERIFY(damaged > 5000 && damaged < 19'000);
    }

    void aHealthyBusyQueueHasNoFinding_data() { addDriverRows(); }
    void aHealthyBusyQueueHasNoFinding() {
        QFETCH(sql::Driver, driver);
        const Laravel app("", driver);
        std::vector<std::string> work;
        for (int number = 0; number < 60; ++number) {
            const std::string link = scripted("link", "", R"("tries": 50)");
            work.insert(work.end(), {keyedJob("UniqueJob", cat("unique", number), "", R"("tries": 50)"),
                                     keyedJob("UniqueUntilProcessingJob", cat("until", number), "", R"("tries": 50)"),
                                     keyedJob("OverlappingJob", cat("overlap", number), R"("release", "sleep:5")",
                                              R"("tries": 50)"),
                                     batchOf({link, chainOfJobs({link, link})}, R"("allowFailures": true)")});
        }
        app.dispatchInPhp(work);
        // Nothing reads their log, which would fill its pipe.
        const Words stock{"queue:work", "--sleep=0.02", "--quiet"};
        std::vector<std::unique_ptr<Process>> workers;
        workers.push_back(app.start(stock));
        workers.push_back(driver == sql::Driver::Sqlite ? nullptr : app.start(stock));
        int looks = 0;
        for (const auto deadline = Steady::now() + std::chrono::seconds(90);
             app.query("SELECT count(*) FROM jobs") != "0" && Steady::now() < deadline; ++looks) {
            COMPARE_TEXT(findings(app), "");
            QTest::qSleep(30);
        }
        QVERIFY(looks > 1);
        COMPARE_TEXT(app.query("SELECT count(*) FROM job_batches WHERE finished_at IS NULL"), "0");
    }
};

const bool doctorSuite = registerSuite<DoctorTest>();

} // namespace qs::test

#include "doctor_test.moc"
