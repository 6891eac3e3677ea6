#include "app/sources.h"
#include "support/actions.h"
#include "support/laravel.h"
#include "support/suite.h"
#include "support/window.h"

#include <QApplication>
#include <QLabel>
#include <QMenu>

namespace qs::test {

/// From a stuck queue to a mended one, with real clicks.
class IncidentTest : public QObject {
    Q_OBJECT

    static void chooseFromMore(Window& window, const char* name) {
        window.click("more");
        auto& menu = window.find<QMenu>("moreMenu");
        const QList<QAction*> actions = menu.actions();
        QAction* action = *std::ranges::find(actions, QLatin1String(name) + u"Action"_qs, &QAction::objectName);
        QTRY_VERIFY(action->isEnabled());
        QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(action).center());
    }

    static std::string question(Window& window) {
        window.find("confirm");
        QStringList lines;
        std::ranges::transform(QApplication::activeModalWidget()->findChildren<QLabel*>(), std::back_inserter(lines),
                               &QLabel::text);
        return lines.join(u'\n').toStdString();
    }

private Q_SLOTS:
    void init() { Preferences().clear(); }

    void aCauseIsChosenDeletedUndoneAndRetriedOverTime() {
        const Database database;
        database.addFailures(5);
        database.query("UPDATE failed_jobs SET exception = replace(exception, 'Broken', '<b>Other') WHERE id > 3");
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Failed);
        QTRY_COMPARE(window.columnText("causes", 2),
                     "RuntimeException in ScriptedJob  Broken N,RuntimeException in ScriptedJob  <b>Other N");
        window.clickRow("causes", 0);
        QTRY_COMPARE(window.columnText("list", 0), "3,2,1");
        QTRY_COMPARE(window.textOf("delete"), "Delete all");
        window.click("delete");
        VERIFY_CONTAINS(question(window), "Delete 3 failed jobs?");
        window.click("confirm");
        QTRY_COMPARE(window.columnText("causes", 0), "2");
        QTRY_COMPARE(window.columnText("list", 0), "5,4");
        window.click("bannerAction");
        QTRY_COMPARE(window.columnText("causes", 0), "3,2");

        window.clickRow("causes", 1);
        QTRY_COMPARE(window.columnText("list", 0), "5,4");
        chooseFromMore(window, "retryWith");
        window.type("duration", u"10m"_qs);
        window.type("queueName", u"slow"_qs);
        window.click("confirm");
        QTRY_COMPARE(database.query("SELECT queue, (available_at - created_at + 5) / 100 FROM jobs"), "slow|0 slow|3");
        window.click("goHistory");
        QTRY_COMPARE(window.columnText("list", 2), "done,done,undone");
    }

    void argumentsAreEditedAndTheJobRetried() {
        const Laravel app;
        app.dispatchInPhp({scripted("typo", R"("throw")")});
        app.workInPhp();
        Window window(openWithHandlers);
        window.openSource(app.request, PageId::Failed);
        window.clickRow("list", 0);
        chooseFromMore(window, "edit");
        window.type("argument.label", u"right"_qs);
        window.type("argument.script.0", u"nothing"_qs);
        window.click("confirm");
        QTRY_COMPARE(app.query("SELECT count(*) FROM jobs"), "1");
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "typo right");
    }

    void jobsAreMovedDelayedRunAndTheirQueuePausedAndCleared() {
        const Database database;
        database.dispatch({scripted("a"), scripted("b")});
        const std::string places = "SELECT queue, available_at > unixepoch() FROM jobs";
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Jobs);
        window.clickRow("list", 0);
        chooseFromMore(window, "move");
        window.type("queueName", u"other"_qs);
        window.click("confirm");
        QTRY_COMPARE(window.textOf("banner"), "Moved 1 job to other.");
        chooseFromMore(window, "delay");
        window.click("confirm");
        QTRY_COMPARE(window.textOf("banner"), "Delayed 1 job for 10 min.");
        COMPARE_TEXT(database.query(places), "other|1 default|0");
        chooseFromMore(window, "runNow");
        QTRY_COMPARE(window.textOf("banner"), "Readied 1 job.");
        chooseFromMore(window, "pauseQueue");
        window.type("queueName", u"other"_qs);
        window.click("confirm");
        QTRY_VERIFY(contains(question(window), "ignore a pause"));
        window.click("confirm");
        QTRY_VERIFY(contains(window.columnText("sidebarQueues", 0), "other  paused"));
        chooseFromMore(window, "clearQueue");
        window.type("queueName", u"other"_qs);
        window.click("confirm");
        QTRY_VERIFY(contains(question(window), "Delete 1 job of other?"));
        window.click("confirm");
        QTRY_COMPARE(database.query(places), "default|0");
    }

    void undoWorksAfterARestart() {
        const Database database;
        database.addFailures(2);
        queuescope({"delete", database.path(), "failed", "2"});
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::History);
        QTRY_COMPARE(window.columnText("list", 0), "Deleted 1 failed job  ScriptedJob");
        QTest::keyClick(&window.find("list"), Qt::Key_Z, Qt::ControlModifier);
        VERIFY_CONTAINS(question(window), "This undoes \"Deleted 1 failed job\"");
        window.click("confirm");
        QTRY_COMPARE(window.columnText("list", 2), "done,undone");
        COMPARE_TEXT(database.query("SELECT count(*) FROM failed_jobs"), "2");
        window.click("emptyHistory");
        window.click("confirm");
        QTRY_COMPARE(window.columnText("list", 0), "");
    }

    void problemsLeadToTheirSubjectsAndAreFixed() {
        const Laravel app;
        app.dispatchInPhp({keyedJob("UniqueJob", "lost"), batchOf({scripted("a")}, R"("then": "then")"),
                           keyedJob("UniqueJob", "kept")});
        app.query("UPDATE cache_locks SET expiration = expiration + 900");
        app.query("DELETE FROM jobs WHERE id < 3");
        Window window(openWithHandlers);
        window.openSource(app.request, PageId::Problems);
        window.clickRow("orphan-lock", 0, 0);
        QTRY_VERIFY(contains(window.textOf("lockDetail"), "No job holds it"));
        window.type("search", u"kept"_qs);
        QTRY_COMPARE(window.columnText("list", 3), "job 3");
        window.clickRow("list", 0);
        window.click("holder");
        QTRY_COMPARE(window.textOf("jobTitle"), "UniqueJob");

        window.click("goBatches");
        QTRY_COMPARE(window.columnText("list", 1), "missing-jobs");
        QTRY_VERIFY(contains(window.textOf("batchExplanation"), "neither queued nor failed"));
        window.click("goProblems");
        window.click("fix-batch-missing-jobs");
        VERIFY_CONTAINS(question(window), "goes from 1 to 0 pending jobs, and finishes. The then callback");
        window.click("confirm");
        QTRY_COMPARE(window.textOf("banner"), "Repaired 1 batch.");
        window.click("fix-orphan-lock");
        window.click("confirm");
        window.find("noProblems");
        COMPARE_TEXT(app.query("SELECT count(*) FROM cache_locks"), "1");
    }

    void aBatchIsRetriedAndCancelled() {
        const Database database;
        database.dispatch({batchOf({scripted("a", R"("throw")")}, R"("allowFailures": true)")});
        database.work();
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Batches);
        window.click("retryBatch");
        window.click("confirm");
        QTRY_COMPARE(window.columnText("list", 1), "running");
        window.click("cancelBatch");
        window.click("confirm");
        QTRY_COMPARE(window.columnText("list", 1), "cancelled");
    }
};

const bool incidentSuite = registerSuite<IncidentTest>();

} // namespace qs::test

#include "incident_test.moc"
