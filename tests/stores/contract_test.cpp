#include "queue/broker.h"
#include "queue/worker_signals.h"
#include "support/brokers.h"
#include "support/suite.h"

#include <future>

namespace qs::test {

/// One suite for every back end, as far as each one's stated abilities go.
class ContractTest : public QObject {
    Q_OBJECT

    std::vector<std::unique_ptr<RedisServer>> m_cluster;
    std::unique_ptr<Moto> m_moto;
    std::unique_ptr<Daemon> m_server;
    std::unique_ptr<Database> m_app;
    std::unique_ptr<Workspace> m_workspace;
    QString m_backEnd;

    JobStore& jobs() const { return m_workspace->requireJobs(); }
    bool lacks(Ability ability) const { return m_app->source().inabilities.contains(ability); }
    std::string counts() const { return countsOf(m_app->source()); }
    /// In a cluster, jobs move only between queues with the same hash tag.
    std::string otherQueue() const { return m_backEnd == u"Redis cluster" ? "{default}other" : "other"; }

    /// The rows as the actions get them. Where jobs cannot be listed, a sample's.
    std::vector<Job> rows() const {
        if (lacks(Ability::Browse)) {
            jobs().broker()->control(QueueControl::Sample, "default", 3);
        }
        std::vector<JobId> ids;
        std::ranges::transform(allRows(jobs()), std::back_inserter(ids), &Job::id);
        std::vector<Job> found = jobs().findAll(ids);
        std::ranges::sort(found, {}, [](const Job& row) { return labelsOf({&row, 1}); });
        return found;
    }

    template <typename Server, typename... Arguments>
    void openOn(Arguments... arguments) {
        auto server = std::make_unique<Server>(arguments...);
        m_app = std::make_unique<BrokerDatabase>(server->url(), std::is_same_v<Server, RedisServer>);
        m_server = std::move(server);
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QString>("backEnd");
        for (const char* name :
             {"SQLite", "Redis", "Redis with TLS and an ACL", "Redis cluster", "Beanstalkd", "SQS"}) {
            QTest::newRow(name) << QString::fromLatin1(name);
        }
    }

    void init() {
        QFETCH_GLOBAL(QString, backEnd);
        m_backEnd = backEnd;
        if (backEnd == u"SQLite") {
            m_app = std::make_unique<Database>();
            m_app->request.laravelVersion = "12";
        } else if (backEnd == u"Redis cluster") {
            m_cluster = m_cluster.empty() ? RedisServer::startCluster() : std::move(m_cluster);
            std::ranges::for_each(m_cluster, [](const auto& node) { node->cli({"FLUSHALL"}); });
            m_app = std::make_unique<BrokerDatabase>(m_cluster.front()->url(), true);
        } else if (backEnd.startsWith(u"Redis")) {
            openOn<RedisServer>(backEnd == u"Redis" ? RedisServer::Kind::Plain : RedisServer::Kind::Tls);
        } else if (backEnd == u"Beanstalkd") {
            openOn<BeanstalkServer>();
        } else if (Moto::isInstalled()) {
            m_moto = m_moto ? std::move(m_moto) : std::make_unique<Moto>();
            m_moto->deleteAllQueues();
            m_moto->createQueue("default");
            m_moto->createQueue("other");
            m_app = std::make_unique<BrokerDatabase>(m_moto->url());
        } else {
            QSKIP(Moto::absence);
        }
        m_workspace = m_app->workspace();
    }

    void countsAndListsWithoutSpendingAnAttempt() {
        m_app->dispatch(
            {scripted("a 📚 / \\\\"), scripted("b", "", R"("delay": 600)"), scripted("c", "", R"("queue": "other")")});
        COMPARE_TEXT(counts(), "2 1 0 0 0");
        const bool lists = !lacks(Ability::Browse);
        COMPARE_TEXT(labelsOf(allRows(jobs(), {.queue = "default"})), lists ? "a 📚 / \\ b" : "");
        COMPARE_TEXT(labelsOf(allRows(jobs(), {.newestFirst = true})), lists ? "c b a 📚 / \\" : "");
        for (const Job& row : allRows(jobs())) {
            // Another process finds it under the same id.
            const Job found = *m_app->workspace()->requireJobs().find(row.id);
            QVERIFY(found.payload == row.payload && found.attempts == 0);
            QCOMPARE(m_workspace->moment().stateOf(found),
                     labelsOf({&row, 1}) == "b" ? JobState::Delayed : JobState::Ready);
        }
        QCOMPARE(m_app->work({.queues = {"other", "default"}}).done, 2);
        COMPARE_TEXT(m_app->runs(), "c a 📚 / \\");
    }

    void aFailedTransactionQueuesNothingAndKeepsNoLock() {
        const std::string unique = scripted("u", "", "", "UniqueJob");
        VERIFY_CONTAINS(errorOf([&] { m_app->dispatch({unique, scripted("secret", "", "", "EncryptedJob")}); }),
                        "APP_KEY");
        COMPARE_TEXT(cat(counts(), ' ', m_workspace->locks()->countHeld(systemTime())), "0 0 0 0 0 0");
        m_app->dispatch({unique, unique});
        COMPARE_TEXT(cat(counts(), ' ', m_workspace->locks()->list({}).size()), "1 0 0 0 0 1");
        const std::string payload = R"({"job": "A@b", "data": []})";
        VERIFY_CONTAINS(errorOf([&] { m_app->source().open(Access::Read)->requireJobs().push({"default", payload}); }),
                        "read-only");
    }

    void removesAndRestoresOnlyWhatIsUnchanged() {
        m_app->dispatch({scripted("a"), scripted("b"), scripted("c", "", R"("delay": 600)")});
        const std::vector<Job> before = rows();
        const Misses misses = jobs().removeAll(before);
        if (lacks(Ability::Delete)) {
            QVERIFY(!misses.empty() && misses.size() == before.size());
            COMPARE_TEXT(counts(), "2 1 0 0 0");
            return;
        }
        COMPARE_TEXT(cat(misses.size(), ' ', counts()), "0 0 0 0 0 0");
        if (jobs().broker()) {
            COMPARE_TEXT(jobs().removeAll(before).at(2), goneReason);
        }
        QVERIFY(m_app->workspace()->requireJobs().restore(before).empty());
        COMPARE_TEXT(cat(labelsOf(rows()), ' ', counts()), "a b c 2 1 0 0 0");
        COMPARE_TEXT(jobs().restore(rows()).at(1), presentReason);
        QCOMPARE(m_app->work().done, 2);
    }

    void reschedulesAndMoves() {
        m_app->dispatch({scripted("a"), scripted("b", "", R"("delay": 600)")});
        const UnixTime now = systemTime();
        std::vector<Job> found = rows();
        const Placement early{&found.back(), "default", now};
        QCOMPARE(jobs().place({&early, 1}).empty(), !lacks(Ability::Reschedule));
        COMPARE_TEXT(counts(), lacks(Ability::Reschedule) ? "1 1 0 0 0" : "2 0 0 0 0");
        const std::string other = otherQueue();
        const Placement away{&found.front(), other, now + 600};
        QCOMPARE(jobs().place({&away, 1}).empty(), !lacks(Ability::Move));
        if (!lacks(Ability::Move)) {
            found = rows();
            const Placement later{&found.front(), other, now + 900};
            QVERIFY(jobs().place({&later, 1}).empty());
            const Job moved = *jobs().find(found.front().id);
            COMPARE_TEXT(cat(moved.queue, ' ', moved.availableAt - now, ' ', counts()), other + " 900 1 1 0 0 0");
        }
    }

    void theWorkerReleasesFailsAndFollowsChainsAndBatches() {
        m_app->dispatch(
            {scripted("twice", R"("throw")", R"("tries": 2)"), scripted("bad", R"("throw", "throw")", R"("tries": 2)"),
             scripted("later", R"("release:600")", R"("tries": 2)"), scripted("o", "", "", "OverlappingJob"),
             cat(R"({"chain": [)", scripted("c1"), ',', scripted("c2"), "]}"),
             cat(R"({"batch": [)", scripted("b1"), ',', scripted("b2"), R"(], "then": )", scripted("then"), '}')});
        const WorkerStatus status = m_app->work();
        COMPARE_TEXT(cat(status.error, status.done, ' ', status.released, ' ', status.failed), "7 3 1");
        COMPARE_TEXT(counts(), m_backEnd == u"SQS" ? "0 0 1 0 1" : "0 1 0 0 1");
        COMPARE_TEXT(m_app->query("SELECT pending_jobs FROM job_batches"), "0");
        QVERIFY(m_workspace->locks()->list({}).empty());

        const std::vector<Job> failed = allRows(m_workspace->requireFailures(), {.queue = "default"});
        COMPARE_TEXT(labelsOf(failed), "bad");
        const NewJob again{failed[0].queue, failed[0].payload, 0, systemTime(), systemTime(), failed.data()};
        QVERIFY(m_workspace->jobsOf(failed[0].failure->connection)->pushAll({&again, 1}).empty());
        QCOMPARE(m_app->work().done, 1);
    }

    void twoWorkersRunEachJobOnce() {
        const int total = m_backEnd == u"SQS" ? 20 : 400;
        std::vector<std::string> work;
        work.reserve(static_cast<std::size_t>(total));
        for (int number = 0; number < total; ++number) {
            work.push_back(scripted(cat('j', number)));
        }
        m_app->dispatch(work);
        auto other = std::async(std::launch::async, [&] { return m_app->work({.concurrency = 2}); });
        QCOMPARE(m_app->work({.concurrency = 3}).done + other.get().done, total);
        const std::vector<std::string> runs = split(m_app->runs(), ' ');
        COMPARE_TEXT(cat(runs.size(), ' ', std::set(runs.begin(), runs.end()).size(), ' ', counts()),
                     cat(total, ' ', total, " 0 0 0 0 0"));
    }

    void aJobWithoutAHandlerKeepsItsAttempts() {
        m_app->dispatch({R"({"job": "App\\Unknown"})", scripted("a")});
        VERIFY_CONTAINS(m_app->work().leftAlone.begin()->first, "no handler");
        const std::vector<Job> left = rows();
        const auto unknown =
            std::ranges::find_if(left, [](const Job& row) { return contains(row.payload, "Unknown"); });
        // There the worker stops at the first such job, and the sample spends an attempt.
        const bool receives = lacks(Ability::Browse);
        COMPARE_TEXT(cat(m_app->runs(), ' ', unknown->attempts), receives ? " 1" : "a 0");
    }

    void aLongJobKeepsItsReservation() {
        if (m_backEnd != u"Redis" && m_backEnd != u"Beanstalkd" && m_backEnd != u"SQS") {
            return;
        }
        m_app->request.location += "&retry_after=2";
        m_app->dispatch({scripted("slow", R"("sleep:3200")", R"("tries": 3)")});
        QCOMPARE(m_app->work({.concurrency = 2}).done, 1);
        COMPARE_TEXT(cat(m_app->runs(), ' ', counts()), "slow 0 0 0 0 0");
    }

    void aPausedQueueIsLeftAlone() {
        m_app->dispatch({scripted("a")});
        const std::string key = cacheKey(m_workspace->settings(), pauseKeyOf(m_workspace->settings(), "default"));
        m_workspace->cache()->put(key, {"b:1;", systemTime() + 600});
        QVERIFY(readWorkerSignals(*m_workspace, {}).isPaused("default"));
        QCOMPARE(m_app->work().done, 0);
        m_workspace->cache()->forget(key);
        QCOMPARE(m_app->work().done, 1);
    }

    void locksExcludeOtherOwners() {
        LockStore& locks = m_workspace->requireLocks();
        const UnixTime now = systemTime();
        const std::string key = "test-laravel_unique_job:App\\Job:*[1]";
        QVERIFY(locks.acquire({key, "one", now + 200}, now) && !locks.acquire({key, "two", now + 300}, now));
        locks.release(key, "two");
        const Lock held = locks.list({}).at(0);
        QVERIFY(held.key == key && held.owner == "one" && std::abs(held.expiration - now - 200) < 60);
        locks.release(key, std::nullopt);
        QCOMPARE(locks.countHeld(now), 0);
    }

    void listsEveryKindOfJobLock() {
        LockStore& locks = m_workspace->requireLocks();
        const UnixTime now = systemTime();
        for (const char* name : {"laravel_unique_job:A:1", "framework_unique_job:B1", "laravel-queue-overlap:C:1"}) {
            QVERIFY(locks.acquire({cat("test-", name), "one", now + 200}, now));
        }
        COMPARE_TEXT(cat(locks.list({}).size(), ' ', locks.countHeld(now)), "3 3");
    }
};

const bool contractSuite = registerSuite<ContractTest>();

} // namespace qs::test

#include "contract_test.moc"
