#include "actions/batch_actions.h"
#include "actions/cache_actions.h"
#include "actions/deletion.h"
#include "actions/interrupted.h"
#include "actions/rescheduling.h"
#include "actions/retry.h"
#include "actions/undo.h"
#include "base/files.h"
#include "queue/lock_links.h"
#include "support/actions.h"
#include "support/laravel.h"
#include "support/suite.h"

#include <csignal>
#include <filesystem>

namespace qs::test {

/// Nothing is lost or doubled: by undo, by a kill, by a worker, or by a full disk.
class UndoTest : public QObject {
    Q_OBJECT

    static std::int64_t countOf(const Database& database, const std::string& table) {
        return *parseInteger(database.query("SELECT count(*) FROM " + table));
    }

    /// Kills the command at a random moment after it has begun to change that table.
    static void killMidway(const Database& database, const Words& command, const std::string& table, Dice& dice) {
        const std::int64_t before = countOf(database, table);
        Process process(programPath(), command);
        for (const auto deadline = Steady::now() + std::chrono::seconds(20);
             countOf(database, table) == before && Steady::now() < deadline;) {
            QTest::qSleep(2);
        }
        QTest::qSleep(dice.below(60));
        process.signal(SIGKILL);
        process.finish();
    }

    /// Leaves the history as a delete does that is killed between saving its rows and marking its commit.
    static void leaveOpenStep(const Database& database, const std::vector<JobId>& ids, std::optional<JobId> witness) {
        HistoryEntry entry{.action = "delete", .saved = true, .noun = "job"};
        History(database.source())
            .begin(entry)
            ->save({.removed = database.workspace()->requireJobs().findAll(ids), .witness = witness});
    }

private Q_SLOTS:
    void undoRestoresEveryByteWithLocksAndCounters_data() { addDriverRows(); }
    void undoRestoresEveryByteWithLocksAndCounters() {
        QFETCH(sql::Driver, driver);
        const Laravel app("", driver);
        app.dispatchInPhp({scripted("Zürich", R"("throw")"), scripted("lost", R"("throw")")});
        app.workInPhp();
        app.dispatchInPhp({keyedJob("UniqueJob", "a"),
                           batchOf({scripted("b"), chainOfJobs({scripted("c"), scripted("d")})}, R"("then": "then")"),
                           scripted("later", "", R"("delay": 500)")});
        app.query("UPDATE cache_locks SET expiration = expiration + 5000");
        app.query("ALTER TABLE jobs ADD COLUMN tenant varchar(20)");
        app.query("UPDATE jobs SET tenant = 'acme', attempts = 2, reserved_at = 5 WHERE id = 4");
        const std::string before = dumpOf(app);

        const Finished deleted = queuescope(app.command({"delete", "job", "--all", "--yes"}));
        COMPARE_TEXT(deleted.out, "Deleted 4 jobs.\n");
        for (const char* said :
             {"frees 1 unique lock", "settles 1 batch", "The then callback of the batch \"Export\" will not run",
              "1 chained job will not run: ScriptedJob"}) {
            VERIFY_CONTAINS(deleted.err, said);
        }
        COMPARE_TEXT(app.query("SELECT pending_jobs FROM job_batches WHERE finished_at IS NOT NULL"), "0");
        QCOMPARE(countOf(app, "cache_locks"), 0);
        COMPARE_TEXT(queuescope(app.command({"prune", "failed", "--older-than", "0s", "--yes"})).out,
                     "Deleted 2 failed jobs.\n");
        COMPARE_TEXT(queuescope(app.command({"prune", "batches", "--older-than", "0s", "--yes"})).out,
                     "Deleted 1 batch.\n");
        COMPARE_TEXT(dumpOf(app), "\n\n\n\n");

        for (const char* restored : {"1 batch", "2 failed jobs", "4 jobs"}) {
            COMPARE_TEXT(queuescope(app.command({"undo"})).out, cat("Restored ", restored, ".\n"));
        }
        COMPARE_TEXT(dumpOf(app), before);
        VERIFY_CONTAINS(queuescope(app.command({"undo"})).err, "nothing to undo");
        app.query("UPDATE jobs SET attempts = 0");
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "Zürich lost job-a b c d then");
    }

    void undoGoesByWhatHasHappenedSince() {
        const Database database;
        database.dispatch({batchOf({scripted("a"), scripted("b"), scripted("c")}), keyedJob("UniqueJob", "u")});
        performOn(database, deleteAction(JobKind::Waiting, {1, 4}));
        database.work();
        QVERIFY(database.query("SELECT finished_at FROM job_batches") != "null");
        database.dispatch({keyedJob("UniqueJob", "u")});
        database.query("UPDATE jobs SET id = 1");
        const ActionReport report = undoOn(database);
        QCOMPARE(report.done, 2);
        VERIFY_CONTAINS(report.warnings.at(0), "1 lock has been taken by another job");
        COMPARE_TEXT(database.query("SELECT pending_jobs, finished_at, (SELECT count(*) FROM jobs) FROM job_batches"),
                     "1|null|3");
    }

    void aFailureThatIsBackAlreadyIsNotRestoredTwice() {
        const Database database;
        database.addFailures(2);
        const Job first = *database.workspace()->requireFailures().find(1);
        performOn(database, deleteAction(JobKind::Failed, {1, 2}));
        database.workspace()->requireFailures().record(first);
        COMPARE_TEXT(undoOn(database).skipSummary().at(0), "1 skipped: The same job has failed again since.");
        COMPARE_TEXT(database.query("SELECT id FROM failed_jobs ORDER BY id"), "2 3");
    }

    void movesCancelsAndReleasedLocksAreUndoneToo() {
        const Database database;
        database.dispatch({batchOf({scripted("a"), scripted("b")}), keyedJob("UniqueJob", "u", "", R"("delay": 99)")});
        const std::string before = dumpOf(database);
        for (const Action& action : {moveAction(idsUpTo(3), "other"), delayAction(idsUpTo(3), 600), runNowAction({3}),
                                     cancelBatchesAction({database.query("SELECT id FROM job_batches")}),
                                     releaseLocksAction(readLocks(*database.workspace()))}) {
            performOn(database, action);
            QVERIFY2(dumpOf(database) != before, action.name.c_str());
            undoOn(database);
            COMPARE_TEXT(dumpOf(database), before);
        }
    }

    void nothingIsDeletedThatCannotBeSaved() {
        const Database database;
        database.addFailures(300);
        const Words command{"delete", database.path(), "failed", "--all", "--yes"};
        const Finished noFolder = Process("env", {"XDG_STATE_HOME=" + database.path(), programPath(), "delete",
                                                  database.path(), "failed", "1"})
                                      .finish();
        VERIFY_CONTAINS(noFolder.err, "Nothing was changed, because it could not be undone");
        // A limit on the size of files stands for a full disk: the entry fits, and the rows do not.
        const Finished full = Process("sh", {"-c", R"(trap '' XFSZ; ulimit -f 1; exec "$@")", "sh", programPath(),
                                             "delete", database.path(), "failed", "--all", "--yes"})
                                  .finish();
        VERIFY_CONTAINS(full.err, "cannot be saved for undo");
        QCOMPARE(countOf(database, "failed_jobs"), 300);
        QCOMPARE(queuescope(command).status, 0);
        QCOMPARE(undoOn(database).done, 300);
    }

    void killedAtRandomMomentsEachJobIsInOnePlace() {
        constexpr int jobs = 9000;
        Dice dice(6);
        const Database database;
        database.addFailures(jobs);
        const std::string all = "SELECT count(*), count(DISTINCT payload ->> 'uuid') FROM (SELECT payload FROM jobs "
                                "UNION ALL SELECT payload FROM failed_jobs)";
        const std::string whole = cat(jobs, '|', jobs);
        for (int round = 0; round < 3; ++round) {
            killMidway(database, {"retry", database.path(), "--all", "--yes"}, "failed_jobs", dice);
            COMPARE_TEXT(database.query(all), whole);
        }
        queuescope({"retry", database.path(), "--all", "--yes"});
        const std::string before = dumpOf(database);
        for (int round = 0; round < 5; ++round) {
            killMidway(database, {"delete", database.path(), "job", "--all", "--yes"}, "jobs", dice);
            killMidway(database, {"undo", database.path()}, "jobs", dice);
            queuescope({"undo", database.path()});
            QVERIFY(dumpOf(database) == before);
        }
    }

    void aRetryIntoAnotherDatabaseIsFinishedAfterAKill() {
        const Laravel app("FAILED_CONNECTION=side\n");
        const std::string side = app.file("database/side.sqlite");
        app.dispatchInPhp({scripted("a", R"("throw")"), scripted("b", R"("throw")")});
        std::filesystem::copy_file(app.path(), side);
        app.workInPhp();
        // The jobs commit first. Putting the failures back gives the state of a kill between the two commits.
        const std::string failures = readFile(side);
        const ResolvedSource source = openSource(app.project());
        HistoryEntry entry{.action = "retry"};
        const Change intent{.retried = source.open(Access::Read)->requireFailures().findAll(idsUpTo(2))};
        QCOMPARE(queuescope(app.command({"retry", "1"})).status, 0);
        writeFile(side, failures);
        History(source).begin(entry)->save(intent);

        const Finished next = queuescope(app.command({"retry", "--all", "--yes"}));
        VERIFY_CONTAINS(next.err, "An interrupted retry had already queued 1 failed job");
        COMPARE_TEXT(next.out, "Retried 1 failed job.\n");
        COMPARE_TEXT(cat(countOf(app, "jobs"), ' ', queryText(side, "SELECT count(*) FROM failed_jobs")), "2 0");
    }

    void aKilledDeleteRestoresNoJobThatMayHaveRun() {
        const Database database;
        database.dispatch({scripted("a"), scripted("b"), scripted("c")});
        leaveOpenStep(database, {1, 2}, 3);
        database.query("DELETE FROM jobs WHERE id = 1");
        VERIFY_CONTAINS(errorOf([&] { undoOn(database); }), "nothing to undo");

        leaveOpenStep(database, {2}, 3);
        database.work();
        const Finished refused = queuescope({"undo", database.path()});
        VERIFY_CONTAINS(refused.err, "may have run instead");
        QCOMPARE(countOf(database, "jobs"), 0);
        const std::string id = queuescope({"history", database.path(), "--json"}).rows().at(0)["id"].text;
        COMPARE_TEXT(queuescope({"undo", database.path(), id, "--doubtful"}).out, "Restored 1 job.\n");
    }

    void racedAgainstWorkersEachJobRunsOnce_data() { addDriverRows(); }
    void racedAgainstWorkersEachJobRunsOnce() {
        QFETCH(sql::Driver, driver);
        constexpr int jobs = 500;
        const Laravel app("", driver);
        std::vector<std::string> work(jobs);
        std::ranges::generate(work,
                              [number = 0]() mutable { return scripted(cat('j', number++), "", R"("tries": 5)"); });
        app.dispatch(work);
        const Words stock{"queue:work", "--sleep=0.01", "--queue=default,other"};
        // Two stock workers on SQLite make one another run jobs twice.
        const std::array workers{app.start(stock), driver == sql::Driver::Sqlite ? nullptr : app.start(stock)};
        QTRY_VERIFY_WITH_TIMEOUT(!app.runs().empty(), 30000);
        for (int round = 0; round < 4; ++round) {
            const std::vector<JobId> ids = idsUpTo(jobs);
            performOn(app, moveAction(ids, round % 2 == 0 ? "other" : "default"));
            if (performOn(app, deleteAction(JobKind::Waiting, ids)).done > 0) {
                undoOn(app);
            }
            QTest::qSleep(40);
        }
        // From Laravel 12.54 a stock worker on SQLite fails a job that it could not reserve.
        QTRY_VERIFY_WITH_TIMEOUT(
            countOf(app, "jobs") == 0 &&
                queuescope(app.command({"retry", "--all", "--yes"})).out.starts_with("Retried 0") &&
                std::ssize(split(app.runs(), ' ')) >= jobs,
            60000);
        const std::vector<std::string> runs = split(app.runs(), ' ');
        QCOMPARE(std::ssize(runs), jobs);
        QCOMPARE(std::ssize(std::set(runs.begin(), runs.end())), jobs);
    }

    void cancellingKeepsWhatWasDoneAndCanBeUndone() {
        const Database database;
        database.addFailures(500);
        const ActionReport report =
            performOn(database, deleteAction(JobKind::Failed, idsUpTo(500)), [](std::size_t) { return false; });
        QVERIFY(report.done > 0 && report.done < 500);
        QCOMPARE(countOf(database, "failed_jobs"), 500 - report.done);
        QCOMPARE(undoOn(database).done, report.done);
    }

    void theHistoryIsPrivateExpiresAndCanBeEmptied() {
        const Database database;
        database.addFailures(3);
        queuescope({"delete", database.path(), "failed", "1"});
        const auto files = [] { return std::filesystem::directory_iterator(stateFolder("history")); };
        for (const auto& file : files()) {
            QVERIFY(file.status().permissions() ==
                    (std::filesystem::perms::owner_read | std::filesystem::perms::owner_write));
            last_write_time(file, file.last_write_time() - std::chrono::days(History::keptDays + 1));
        }
        queuescope({"retry", database.path(), "2"});
        queuescope({"delete", database.path(), "failed", "3"});
        const std::vector<php::Value> rows = queuescope({"history", database.path(), "--json"}).rows();
        QCOMPARE(rows.size(), 2U);
        COMPARE_TEXT(cat(rows[0]["summary"].text, rows[0]["undoable"].number, rows[0]["jobs"].text,
                         rows[1]["summary"].text, rows[1]["undoable"].number),
                     "Deleted 1 failed job1ScriptedJobRetried 1 failed job0");
        QCOMPARE(queuescope({"history", database.path(), "--empty"}).status, 2);
        COMPARE_TEXT(queuescope({"history", database.path(), "--empty", "--yes"}).out, "Removed 2 entries.\n");
        QCOMPARE(std::distance(files(), {}), 0);
    }

    void aLogCutAnywhereGivesItsWholeSteps() {
        const Database scratch;
        Dice dice(8);
        const std::string path = scratch.file("changes");
        std::vector<std::size_t> ends;
        {
            const auto log = ChangeLog::open(path, true);
            for (JobId id = 0; id < 4; ++id) {
                log->save({.removed = {
                               {.id = id, .payload = cat(std::string(1, '\0'), dice.bits() >> 1U), .reservedAt = id}}});
                ends.push_back(readFile(path).size());
                log->mark(log->size() - 1, ChangeLog::State::Committed);
            }
            QVERIFY(!ChangeLog::open(path, false));
        }
        const std::string whole = readFile(path);
        for (std::size_t length = 0; length <= whole.size(); ++length) {
            writeFile(path, whole.substr(0, length));
            const auto log = ChangeLog::open(path, false);
            QCOMPARE(std::ssize(*log), std::ranges::count_if(ends, [&](std::size_t end) { return end <= length; }));
            QVERIFY(log->size() == 0 || log->read(log->size() - 1).removed.at(0).reservedAt == std::ssize(*log) - 1);
        }
    }

    void changesOfFormat1AreRestored() {
        const Database database;
        writeFile(database.file("format1"), readFile(sourceFile("tests/actions/format1.changes")));
        const Change change = ChangeLog::open(database.file("format1"), false)->read(0);
        COMPARE_TEXT(cat(change.removed.size(), ' ', change.removed.at(0).queue, ' ',
                         readEnvelope(change.removed.at(1).payload).displayName(), ' ', change.releasedLocks.at(0).key,
                         ' ', change.alteredBatches.at(0).before.pending, '>',
                         change.alteredBatches.at(0).after.pending),
                     "2 mail App\\Jobs\\UniqueJob p-laravel_unique_job:App\\Jobs\\UniqueJob:u 1>0");
    }
};

const bool undoSuite = registerSuite<UndoTest>();

} // namespace qs::test

#include "undo_test.moc"
