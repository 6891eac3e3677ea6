#include "items/incident_models.h"
#include "items/job_list_model.h"
#include "items/summary_models.h"
#include "items/value_tree_model.h"
#include "items/worker_control.h"
#include "php/serialization.h"
#include "support/database.h"
#include "support/suite.h"

#include <QAbstractItemModelTester>

#include <numeric>

namespace qs::test {

/// Each model runs under QAbstractItemModelTester while its rows change.
class ModelsTest : public QObject {
    Q_OBJECT

    static std::string columnText(const QAbstractItemModel& model, int column) {
        QStringList texts;
        for (int row = 0; row < model.rowCount(); ++row) {
            texts << model.index(row, column).data().toString();
        }
        return texts.join(u',').toStdString();
    }

private Q_SLOTS:
    void jobListsFollowTheDatabase() {
        const Database database;
        database.dispatch({scripted("a"), R"({"job": "App\\Zebra"})", R"({"job": "App\\Ant", "delay": 600})"});
        database.addFailures(120);
        Session session({.source = database.source()});
        JobListModel jobs(session, JobKind::Waiting, nullptr);
        JobListModel failures(session, JobKind::Failed, nullptr);
        for (JobListModel* model : {&jobs, &failures}) {
            new QAbstractItemModelTester(model, model);
            model->setActive(true);
        }
        QTRY_COMPARE(columnText(jobs, 1), R"(ScriptedJob  label: "a", key: "k",Zebra,Ant)");
        QTRY_COMPARE(failures.index(119, 2).data().toString(), u"RuntimeException  Broken 1"_qs);
        jobs.sort(1, Qt::AscendingOrder);
        QTRY_COMPARE(columnText(jobs, 0), "3,1,2");
        database.query("DELETE FROM jobs WHERE id = 1");
        QTRY_COMPARE(columnText(jobs, 3), "delayed,ready");
        jobs.setFilter(Filter("state:ready"));
        QTRY_COMPARE(columnText(jobs, 0), "2");
    }

    void summariesFollowTheDatabase() {
        const Database database;
        Session session({.source = database.source()});
        QueueTableModel queues(session, nullptr);
        BatchTableModel batches(session, nullptr);
        LockTableModel locks(session, nullptr);
        for (QAbstractItemModel* model : std::initializer_list<QAbstractItemModel*>{&queues, &batches, &locks}) {
            new QAbstractItemModelTester(model, model);
        }
        connect(&session, &Session::updated, &queues, &QueueTableModel::update);
        batches.setActive(true);
        locks.setActive(true);
        database.dispatch({cat(R"({"name": "Import", "queue": "b", "allowFailures": true, "batch": [)", scripted("a"),
                               ',', scripted("b", R"("fail")"), "]}"),
                           scripted("u", "", "", "UniqueJob")});
        QTRY_COMPARE(columnText(queues, 0) + columnText(queues, 2), "b,default2,1");
        QTRY_COMPARE(columnText(locks, 1) + columnText(locks, 2), "UniqueJobk");
        queues.sort(2, Qt::AscendingOrder);
        COMPARE_TEXT(columnText(queues, 0), "default,b");
        database.work({.queues = {"*"}});
        QTRY_COMPARE(columnText(batches, 1), "failed");
        QCOMPARE(batches.cellAt(batches.index(0, BatchTableModel::progressColumn))->values,
                 (std::vector<double>{1, 1, 0}));
        QTRY_COMPARE(locks.rowCount(), 0);
    }

    void workerTablesFollowTheEngine() {
        const Database database;
        database.dispatch({scripted("a"), R"({"job": "Unknown"})", scripted("b", R"("throw")")});
        Session session({.source = database.source(), .builtInHandlers = database.handlers()});
        WorkerControl worker(session);
        for (QAbstractItemModel* model : {&worker.runners(), &worker.log(), &worker.leftAlone()}) {
            new QAbstractItemModelTester(model, model);
        }
        worker.setTablesShown(true);
        worker.start();
        QTRY_COMPARE(columnText(worker.log(), 1), "failed,done");
        QTRY_COMPARE(columnText(worker.leftAlone(), 1), "There is no handler for Unknown.");
        COMPARE_TEXT(columnText(worker.runners(), 1), "Idle");
        session.setLocked(true);
        QTRY_VERIFY(worker.isStopped());
    }

    void theValueTreeOpensReferencesAndNestedValues() {
        ValueTreeModel model(nullptr);
        new QAbstractItemModelTester(&model, &model);
        model.setValue(std::make_shared<php::Value>(
            php::unserialize(R"(O:1:"A":3:{s:4:"self";r:1;s:4:"link";s:14:"a:1:{i:0;i:7;}";s:5:"queue";N;})")));
        COMPARE_TEXT(columnText(model, 1), "(contains itself),[7],null");
        QCOMPARE(model.index(0, 1, model.index(1, 0)).data().toString(), u"7"_qs);
        QVERIFY(model.index(2, 0).data(ValueTreeModel::plumbingRole).toBool());
    }

    void theEndsOfAListAreFreshWithoutReadingItAll() {
        const Database database;
        database.addFailures(20'000);
        const auto workspace = database.workspace();
        for (const bool descending : {false, true}) {
            const ListQuery query{.kind = JobKind::Failed, .descending = descending};
            const std::vector<JobId> before = listIds(*workspace, query);
            database.query(cat("DELETE FROM failed_jobs WHERE id = ", 15'000 + (descending ? 1 : 0)));
            QVERIFY(!withFreshEnds(*workspace, query, before));
            const std::vector<JobId> whole = listIds(*workspace, query);
            database.query(cat("DELETE FROM failed_jobs WHERE id < 50 AND id % 2 = ", descending ? 1 : 0));
            database.addFailures(3);
            QVERIFY(withFreshEnds(*workspace, query, whole) == listIds(*workspace, query));
        }
    }

    void aReloadRereadsTheRowsThoughTheCountsAreTheSame() {
        const Database database;
        database.dispatch({scripted("a")});
        database.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 21000) INSERT INTO "
                       "jobs (queue, payload, attempts, available_at, created_at) "
                       "SELECT queue, payload, 0, 1, 1 FROM n, (SELECT * FROM jobs WHERE id = 1)");
        Session session({.source = database.source()});
        QTRY_VERIFY(session.snapshot().has_value());
        JobListModel model(session, JobKind::Waiting, nullptr);
        model.setActive(true);
        QTRY_VERIFY(!model.isLoading());
        QTRY_COMPARE(model.index(500, 4).data().toString(), u"0"_qs);
        database.query("UPDATE jobs SET attempts = 7");
        model.reload();
        QTRY_COMPARE(model.index(500, 4).data().toString(), u"7"_qs);
    }

    void onlyWorkOnRowsSlowsTheRefresh() {
        using namespace std::chrono_literals;
        const auto pauseAt = [](std::int64_t jobs, Steady::duration took) {
            return pauseAfterSnapshot(Snapshot{.total = {.ready = jobs}}.workIn(took)).count();
        };
        QCOMPARE(pauseAt(1'000'000, 500ms), 15'000);
        QCOMPARE(pauseAt(1'000'000, 0ms), 1000);
        QCOMPARE(pauseAt(100, 5s), 994);
    }

    void aLongSearchKeepsItsOrderAndStopsWhenAsked() {
        const Database database;
        database.dispatch({scripted("hit"), scripted("miss")});
        database.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9999) INSERT INTO "
                       "jobs (queue, payload, attempts, available_at, created_at) "
                       "SELECT queue, payload, 0, 1, 1 FROM n, (SELECT * FROM jobs) j ORDER BY i, j.id");
        const auto workspace = database.workspace();
        std::vector<JobId> expected(10'000);
        std::ranges::generate(expected, [id = JobId{-1}]() mutable { return id += 2; });
        QVERIFY(listIds(*workspace, {.filter = Filter("arg.label:hit")}) == expected);
        int visits = 0;
        forEachMatch(*workspace, JobKind::Waiting, Filter("arg.label:hit"), {.progress = [](double) {}},
                     [&](const DecodedJob&) { return ++visits < 7000; });
        QCOMPARE(visits, 7000);
    }

    void aShiftFindsEveryRowThatRemains() {
        Dice dice(8);
        for (int round = 0; round < 2000; ++round) {
            std::vector<RowKey> before(static_cast<std::size_t>(1 + dice.below(12)));
            std::iota(before.begin(), before.end(), 0);
            std::vector<RowKey> after = before;
            std::erase_if(after, [&](RowKey) { return dice.oneIn(4); });
            for (RowKey added = 100; dice.oneIn(2); ++added) {
                after.insert(after.begin() + dice.below(static_cast<int>(after.size()) + 1), added);
            }
            std::rotate(after.begin(), after.begin() + dice.below(static_cast<int>(after.size()) + 1), after.end());
            const int first = dice.below(static_cast<int>(before.size()));
            const int count = 1 + dice.below(static_cast<int>(before.size()) - first);
            std::set<RowKey> followed;
            for (const RowShift::Range& range : RowShift(before, after).follow({first, count})) {
                followed.insert(after.begin() + range.first, after.begin() + range.first + range.count);
            }
            std::erase_if(after, [&](RowKey key) { return key < first || key >= first + count; });
            QCOMPARE(followed, std::set(after.begin(), after.end()));
        }
    }
};

const bool modelsSuite = registerSuite<ModelsTest>();

} // namespace qs::test

#include "models_test.moc"
