#include "actions/deletion.h"
#include "actions/retry.h"
#include "monitor/diagnosis.h"
#include "monitor/listing.h"
#include "monitor/snapshot.h"
#include "support/actions.h"
#include "support/laravel.h"
#include "support/suite.h"

#include <future>

namespace qs::test {

/// One suite for every SQL database, on tables that Laravel's own migrations made.
class StoreTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Laravel> m_app;

    void pushMany(int count, std::string_view queue) const {
        const auto workspace = m_app->workspace();
        workspace->transaction([&] {
            for (int number = 0; number < count; ++number) {
                workspace->requireJobs().push({.queue = queue, .payload = "{}"});
            }
        });
    }

private Q_SLOTS:
    void initTestCase_data() { addDriverRows(); }

    void init() {
        QFETCH_GLOBAL(sql::Driver, driver);
        m_app = std::make_unique<Laravel>("DB_PREFIX=\nAPP_TIMEZONE=Asia/Tokyo\n", driver);
    }

    void countsEachStateOnItsBoundary() {
        m_app->query("INSERT INTO jobs (queue, payload, attempts, reserved_at, available_at, created_at) VALUES ('a', "
                     "'', 0, NULL, 1000, 1), ('a', '', 0, NULL, 970, 1), "
                     "('a', '', 0, NULL, 1001, 1), ('a', '', 1, 911, 1, 1), ('b', '', 1, 910, 5000, 1)");
        m_app->addFailures(2);
        m_app->query("DELETE FROM failed_jobs WHERE id = 2");
        m_app->clock = [] { return 1000; };
        const Snapshot snapshot = SnapshotTaker().take(*m_app->workspace());
        const QueueCounts& first = snapshot.queues.at("a");
        COMPARE_TEXT(cat(first.ready, first.delayed, first.reserved, first.expired, snapshot.queues.at("b").expired,
                         snapshot.total.failed),
                     "211011");
        COMPARE_TEXT(cat(*snapshot.oldestWait(first), ' ', first.changesAt, ' ', *snapshot.lastJobId, ' ',
                         *snapshot.lastFailureId),
                     "30 1001 5 2");
    }

    void keepsAwkwardTextAsItIs() {
        const std::string text = "it's \\' ? $1 \"📚\" ; -- %_";
        const auto workspace = m_app->workspace();
        const JobId id = workspace->requireJobs().push({.queue = text, .payload = text + std::string(300000, 'x')});
        const Job row = *workspace->requireJobs().find(id);
        QVERIFY(row.queue == text && row.payload == text + std::string(300000, 'x'));
        QCOMPARE(listIds(*workspace, {.filter = Filter(Filter::term("queue", text))}), std::vector{id});
    }

    void scansEveryRowOnceInBothDirections() {
        pushMany(900, "a");
        pushMany(100, "b");
        for (const bool newestFirst : {false, true}) {
            std::vector<JobId> ids;
            forEachMatch(*m_app->workspace(), JobKind::Waiting, Filter("queue:a"), {.newestFirst = newestFirst},
                         [&](const DecodedJob& job) {
                             ids.push_back(job.row().id);
                             return true;
                         });
            COMPARE_TEXT(cat(std::set(ids.begin(), ids.end()).size(), ' ', ids.size(), ' ', ids.front()),
                         newestFirst ? "900 900 900" : "900 900 1");
        }
    }

    void aTransactionKeepsAllOrNothing() {
        const auto workspace = m_app->workspace();
        const auto work = [&] {
            workspace->requireJobs().push({.queue = "a", .payload = "{}"});
            throw Error("no");
        };
        COMPARE_TEXT(errorOf([&] { workspace->transaction(work); }), "no");
        QVERIFY(listIds(*workspace, {}).empty());
        VERIFY_CONTAINS(
            errorOf([&] { m_app->source().open(Access::Read)->requireJobs().push({.queue = "a", .payload = "{}"}); }),
            "read-only");
    }

    void aClaimIsOursOnlyWhileTheRowIsUnchanged() {
        pushMany(3, "a");
        const auto workspace = m_app->workspace();
        JobStore& jobs = workspace->requireJobs();
        jobs.reserve(std::vector<JobId>{1, 2, 3}, 100);
        jobs.reserve(std::vector<JobId>{2}, 100);
        jobs.renew(std::vector<JobId>{3}, 130);
        QCOMPARE(jobs.stillHeld(std::vector<Claim>{{1, 1, 100}, {2, 1, 100}, {3, 1, 100}, {4, 1, 100}}),
                 std::set<JobId>{1});
        QCOMPARE(jobs.stillHeld(std::vector<Claim>{{3, 1, 100, 130}}), std::set<JobId>{3});
    }

    void locksExcludeUntilTheyExpire() {
        const auto workspace = m_app->workspace();
        LockStore& locks = workspace->requireLocks();
        QVERIFY(locks.acquire({"App\\k", "one", 200}, 100) && locks.acquire({"App\\k", "one", 200}, 100) &&
                !locks.acquire({"App\\k", "two", 300}, 199));
        locks.release("App\\k", "two");
        QCOMPARE(locks.countHeld(199), 1);
        QVERIFY(locks.acquire({"App\\k", "two", 300}, 200));
        COMPARE_TEXT(locks.list({}).at(0).owner, "two");
    }

    void readsWhatLaravelFailedAndItsSignals() {
        m_app->dispatchInPhp({scripted("a", R"("throw")")});
        m_app->workInPhp();
        m_app->addFailures(1);
        m_app->artisan({"queue:restart"});
        const auto workspace = m_app->workspace();
        for (const JobId id : {1, 2}) {
            QVERIFY(std::abs(*workspace->requireFailures().find(id)->failure->failedAt - systemTime()) < 600);
        }
        VERIFY_CONTAINS(readWorkerSignals(*workspace, {}).restart, "i:");
        const std::string uuid = workspace->requireFailures().find(1)->failure->uuid;
        QCOMPARE(performOn(*m_app, retryAction(idsNamed(*workspace, JobKind::Failed, uuid))).done, 1);
        m_app->workInPhp();
        COMPARE_TEXT(m_app->runs(), "a a");
    }

    void concurrentRetriesQueueEachFailureOnce() {
        m_app->addFailures(300);
        const std::vector<JobId> ids = listIds(*m_app->workspace(), {.kind = JobKind::Failed});
        const auto retry = [&] { return performOn(*m_app, retryAction(ids)).done; };
        auto other = std::async(std::launch::async, retry);
        QCOMPARE(retry() + other.get(), 300);
        COMPARE_TEXT(m_app->query("SELECT count(*) FROM jobs"), "300");
    }

    void batchesPassBetweenLaravelAndTheNativeRunner() {
        const std::string user =
            R"({"job": "App\\Jobs\\ScriptedJob", "arguments": {"label": "u", "protected:secret": "!", "user": {"$model": "App\\Models\\User", "id": 2}}})";
        const std::string batch =
            cat(R"({"batch": [)", scripted("a", R"("throw")", R"("tries": 2, "maxExceptions": 2)"), R"(], "then": )",
                user, '}');
        m_app->dispatch({batch});
        m_app->workInPhp();
        m_app->dispatchInPhp(
            {cat(R"({"batch": [)", scripted("b", R"("throw")", R"("tries": 2, "maxExceptions": 2)", "OverlappingJob"),
                 R"(], "then": )", scripted("then"), '}')});
        m_app->dispatch({user});
        COMPARE_TEXT(m_app->work().error, "");
        COMPARE_TEXT(m_app->runs(), "a a u! for second b u! for second b then");
        const std::vector<Batch> batches = judgedBatches(*m_app->workspace(), Filter("state:finished"));
        QCOMPARE(batches.size(), 2U);
    }

    void aFullAttemptsColumnBlocksNoOtherJob() {
        m_app->dispatch({scripted("full", "", R"("tries": 0)"), scripted("next")});
        m_app->query(
            cat("UPDATE jobs SET attempts = ", m_app->workspace()->requireJobs().mostAttempts(), " WHERE id = 1"));
        VERIFY_CONTAINS(m_app->work().leftAlone.begin()->first, "attempts column is full");
        COMPARE_TEXT(m_app->runs(), "next");
    }
};

const bool storeSuite = registerSuite<StoreTest>();

} // namespace qs::test

#include "store_test.moc"
