#include "app/sources.h"
#include "support/laravel.h"
#include "support/server.h"
#include "support/suite.h"
#include "support/window.h"

#include <QAction>
#include <QApplication>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTabBar>

namespace qs::test {

class WindowTest : public QObject {
    Q_OBJECT

    static void clickTab(Window& window, int index) {
        auto* tabs = window.find("inspector").findChild<QTabBar*>();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
    }

private Q_SLOTS:
    void init() { Preferences().clear(); }

    void onFirstUseTheSampleComesAlive() {
        Window window(openWithHandlers);
        window.openLastSource();
        COMPARE_TEXT(window.textOf("sourceName"), "Sample shop");
        QTRY_VERIFY_WITH_TIMEOUT(contains(window.columnText("runningBatches", 1), "finished"), 60000);
        QVERIFY(parseInteger(window.textOf("tileFailed").substr(6)) > 6);
        window.click("traffic");
        QTRY_COMPARE_WITH_TIMEOUT(window.textOf("tileReady"), "Ready0", 60000);
    }

    void aRealFailureIsSeenInspectedRetriedAndThenRunByLaravel() {
        const Laravel app;
        Window window(openWithHandlers);
        window.openSource(app.request, PageId::Jobs);
        QTRY_COMPARE(window.find<TableView>("list").placeholder().title, u"No jobs are waiting"_qs);
        app.dispatchInPhp({scripted("invoice", R"("throw")")});
        QTRY_VERIFY(window.columnText("list", 1).starts_with(R"(ScriptedJob  label: "invoice", script: ["throw"])"));
        app.workInPhp();
        QTRY_COMPARE(window.textOf("goFailed"), "Failed1");

        window.click("goFailed");
        window.clickRow("list", 0);
        QTRY_VERIFY(contains(window.textOf("summary"), "invoice threw."));
        clickTab(window, 1);
        VERIFY_CONTAINS(window.columnText("data", 1), "\"invoice\"");
        clickTab(window, 2);
        VERIFY_CONTAINS(window.textOf("trace"), "Stack trace:");
        clickTab(window, 3);
        VERIFY_CONTAINS(window.columnText("envelope", 0), "uuid,displayName");
        clickTab(window, 4);
        COMPARE_TEXT(window.textOf("raw"), app.query("SELECT payload FROM failed_jobs"));

        window.click("retry");
        QTRY_COMPARE(window.textOf("banner"), "Retried 1 failed job.");
        QTRY_COMPARE(window.columnText("list", 0), "");
        app.workInPhp();
        COMPARE_TEXT(app.runs(), "invoice invoice");
        COMPARE_TEXT(app.query("SELECT count(*), (SELECT count(*) FROM failed_jobs) FROM jobs"), "0|0");
    }

    void aProjectIsAskedAboutOnceAndItsJobsRunOnStart() {
        const Laravel app;
        app.dispatchInPhp({scripted("a", R"("echo")"), scripted("b", R"("throw")")});
        {
            Window window(openWithHandlers);
            window.openSource({.location = app.file("")}, PageId::Worker);
            window.type("PHP command", toQString(phpBinary()));
            window.click("confirm");
            window.click("startStop");
            QTRY_COMPARE_WITH_TIMEOUT(window.columnText("log", 1), "failed,done", 30000);
            VERIFY_CONTAINS(window.columnText("log", 2), "printed by a");
            auto* tabs = window.find("workerPage").findChild<QTabBar*>();
            QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(2).center());
            COMPARE_TEXT(window.columnText("classes", 1) + window.columnText("classes", 2), "21");
        }
        Window window(openWithHandlers);
        window.openLastSource();
        QTRY_COMPARE(window.textOf("goFailed"), "Failed1");
    }

    void aDeclinedProjectRunsNoPhp() {
        const Laravel app("QUEUE_CONNECTION=sync");
        writeFile(app.file("bootstrap/providers.php"), "");
        writeFile(app.file("bootstrap/app.php"), "<?php touch('booted');");
        Window window(openWithHandlers);
        window.openSource({.location = app.file("")});
        window.click("usePhp");
        window.click("confirm");
        VERIFY_CONTAINS(window.textOf("notices"), "jobs run at once");
        QTRY_COMPARE(window.find<TableView>("queues").placeholder().title,
                     u"The application's jobs do not come here"_qs);
        QVERIFY(!QFile::exists(toQString(app.file("booted"))));
    }

    void aLostServerIsReportedAndPickedUpAgain() {
        const Laravel app("", sql::Driver::Postgres);
        app.dispatch({scripted("a")});
        Window window(openWithHandlers);
        window.openSource(app.request);
        QTRY_COMPARE(window.textOf("tileReady"), "Ready1");
        QVERIFY(!Preferences().value("lastSource").toString().contains(u"ss%3A"));
        Server::of(sql::Driver::Postgres).stop();
        VERIFY_CONTAINS(window.textOf("troubleBanner"), "stale");
        COMPARE_TEXT(window.textOf("tileReady"), "Ready1");
        Server::of(sql::Driver::Postgres).start();
        app.dispatch({scripted("b")});
        QTRY_COMPARE(window.textOf("tileReady"), "Ready2");
    }

    void deletingAsksFirst() {
        const Database database;
        database.addFailures(4);
        database.dispatch({scripted("a"), scripted("b")});
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Failed);
        window.clickRow("list", 0);
        window.clickRow("list", 2, 1, Qt::ControlModifier);
        window.click("delete");
        window.click("cancel");
        COMPARE_TEXT(database.query("SELECT count(*) FROM failed_jobs"), "4");
        window.click("delete");
        window.click("confirm");
        QTRY_COMPARE(window.columnText("list", 0), "3,1");
        // The question leaves out the running job, and so does the answer, although that job is free by then.
        database.query("UPDATE jobs SET reserved_at = unixepoch() WHERE id = 1");
        window.click("goJobs");
        window.clickRow("list", 0);
        window.clickRow("list", 1, 1, Qt::ShiftModifier);
        window.click("delete");
        window.find("confirm");
        database.query("UPDATE jobs SET reserved_at = NULL");
        window.click("confirm");
        QTRY_COMPARE(database.query("SELECT id FROM jobs"), "1");
    }

    void aRefreshKeepsTheSelectionAndThePlace() {
        const Database database;
        database.addFailures(300);
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Failed);
        window.clickRow("list", 150);
        window.clickRow("list", 152, 1, Qt::ShiftModifier);
        auto& list = window.find<TableView>("list");
        const int top = list.verticalScrollBar()->value();
        database.addFailures(20);
        database.query("DELETE FROM failed_jobs WHERE id = 149");
        QTRY_COMPARE(list.model()->rowCount(), 319);
        QCOMPARE(list.selectedKeys(), (std::vector<RowKey>{150, 148}));
        QCOMPARE(list.verticalScrollBar()->value(), top + 20);

        window.clickRow("list", 172);
        const RowKey anchor = list.selectedKeys().at(0);
        database.addFailures(3);
        QTRY_COMPARE(list.model()->rowCount(), 322);
        window.clickRow("list", 176, 1, Qt::ShiftModifier);
        QCOMPARE(list.selectedKeys(), (std::vector<RowKey>{anchor, anchor - 1}));

        // What arrives after "select all" is not part of it.
        QTest::keyClick(&list, Qt::Key_A, Qt::ControlModifier);
        database.addFailures(1);
        QTRY_COMPARE(window.textOf("count"), "322 of 323 failed jobs");
        window.click("retry");
        window.click("confirm");
        QTRY_COMPARE(database.query("SELECT id FROM failed_jobs"), "324");
    }

    void filtersSearchAndLinksNarrowTheList() {
        const Database database;
        database.dispatch({scripted("a"), scripted("b", "", R"("delay": 600)"),
                           cat(R"({"name": "Import", "queue": "other", "batch": [)", scripted("member"), "]}")});
        Window window(openWithHandlers);
        window.openSource(database.request);
        window.clickRow("queues", 0, 3);
        QTRY_COMPARE(window.columnText("list", 0), "2");
        window.click("stateAll");
        QTRY_COMPARE(window.columnText("list", 0), "1,2");
        window.type("search", u"arg.label:a"_qs);
        QTRY_COMPARE(window.columnText("list", 0), "1");
        window.type("search", u"qeue:x"_qs);
        VERIFY_CONTAINS(window.textOf("queryBanner"), "no qualifier");
        window.click("goBatches");
        window.clickRow("waitingMembers", 0);
        QTRY_VERIFY(contains(window.textOf("summary"), "\"member\""));
    }

    void theWorkerStartsOnlyWhenAskedAndStopsInTwoSteps() {
        const Database database;
        database.dispatch({R"({"job": "Unknown"})", R"({"job": "Quick"})", R"({"job": "Slow"})"});
        writeFile(database.file("h.json"),
                  R"({"Quick": {"command": ["echo", "<b>hello</b>"]}, "Slow": {"command": ["sleep", "600"]}})");
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Worker);
        COMPARE_TEXT(window.textOf("startStop"), "Start");
        window.type("handlers", toQString(database.file("nothing.json")));
        window.click("startStop");
        VERIFY_CONTAINS(window.textOf("banner"), "nothing.json cannot be read");
        window.type("handlers", toQString(database.file("h.json")));
        window.click("startStop");
        QTRY_COMPARE(window.columnText("runners", 1), "Slow  #3 on default");
        QTRY_COMPARE(window.columnText("log", 2), "Quick  #2  <b>hello</b>");
        COMPARE_TEXT(window.columnText("leftAlone", 1), "There is no handler for Unknown.");
        window.click("pause");
        QCOMPARE(window.find("pause").accessibleName(), u"Resume"_qs);

        window.close();
        window.click("cancel");
        QVERIFY(window.isVisible());
        window.click("startStop");
        COMPARE_TEXT(window.textOf("startStop"), "Force stop");
        window.click("startStop");
        QTRY_COMPARE(window.textOf("startStop"), "Start");
        COMPARE_TEXT(database.query("SELECT id, attempts, (SELECT count(*) FROM failed_jobs) FROM jobs"), "1|0|1");

        window.click("startStop");
        window.close();
        window.click("confirm");
        QTRY_VERIFY(!window.isVisible());
    }

    void everyDispatchTemplateRunsOnTheSample() {
        const Database scratch;
        const std::string shop = scratch.file("shop.sqlite");
        queuescope({"sample", shop});
        queryText(shop, "DELETE FROM jobs");
        Window window(openWithHandlers);
        window.openSource({.location = shop});
        window.click("dispatch");
        window.find<QPlainTextEdit>("editor").setPlainText(uR"({"job": "A", "dely": 5})"_qs);
        window.click("confirm");
        VERIFY_CONTAINS(window.textOf("error"), "dely is not a known key");
        window.click("strict");
        window.click("templateJob");
        window.click("confirm");
        VERIFY_CONTAINS(window.textOf("error"), "strict mode refuses");
        window.click("cancel");
        for (const char* chip : {"templateJob", "templateChain", "templateBatch", "templateCallable"}) {
            window.click("dispatch");
            window.click(chip);
            window.click("confirm");
        }
        QTRY_COMPARE(queryText(shop, "SELECT count(*) FROM jobs"), "5");
        VERIFY_CONTAINS(queuescope({"work", shop, "--stop-when-empty"}).err, "8 done, 0 released, 0 failed");
    }

    void aProductionSourceOpensLocked() {
        Database database;
        database.addFailures(1);
        database.request.envFile = database.file(".env");
        writeFile(database.request.envFile, "APP_ENV=production");
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Failed);
        window.clickRow("list", 0);
        window.click("retry");
        VERIFY_CONTAINS(window.textOf("banner"), "locked");
        window.click("startStop");
        COMPARE_TEXT(window.textOf("startStop"), "Start");
        window.click("goProblems");
        QTRY_VERIFY(window.find("noProblems").accessibleDescription().contains(u"has 1 failed job"));
        window.click("goFailed");
        QVERIFY(window.visible("banner"));
        window.click("padlock");
        QVERIFY(!window.visible("banner"));
        window.click("retry");
        QTRY_COMPARE(database.query("SELECT count(*) FROM jobs"), "1");
    }

    void opensByDialogAndByDropAndExplainsABadFile() {
        const Database database;
        writeFile(database.file("other.sqlite"), readFile(database.path()));
        Window window(openWithHandlers);
        window.openSource({.location = database.file("missing.sqlite")});
        VERIFY_CONTAINS(window.textOf("openFailure"), "There is no file");
        window.click("open");
        window.find<QLineEdit>("fileNameEdit").setText(toQString(database.path()));
        QTest::keyClick(window.visible("fileNameEdit"), Qt::Key_Return);
        COMPARE_TEXT(window.textOf("sourceName"), "queue.sqlite");

        QMimeData dropped;
        dropped.setUrls({QUrl::fromLocalFile(toQString(database.file("other.sqlite")))});
        QDragEnterEvent enter({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &drop);
        QTRY_COMPARE(window.textOf("sourceName"), "other.sqlite");
    }

    void aVanishedFileIsReportedAndPickedUpAgain() {
        const Database database;
        Window window(openWithHandlers);
        window.openSource(database.request);
        QTRY_COMPARE(window.textOf("tileReady"), "Ready0");
        const std::string bytes = readFile(database.path());
        QFile::remove(toQString(database.path()));
        VERIFY_CONTAINS(window.textOf("troubleBanner"), "stale");
        writeFile(database.path(), bytes);
        database.dispatch({scripted("a")});
        QTRY_COMPARE(window.textOf("tileReady"), "Ready1");
        QVERIFY(!window.visible("troubleBanner"));
    }

    void markupInAJobStaysText() {
        const Database database;
        database.addFailures(1);
        database.query("UPDATE failed_jobs SET queue = '<i>%1</i>', exception = 'E: <b>%2</b> in /a.php:1', payload = "
                       "json_set(payload, '$.displayName', '<img src=x> and more of it')");
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Failed);
        window.clickRow("list", 0);
        for (const char* text : {"<i>%1</i>", "<b>%2</b>", "<img src=x>"}) {
            VERIFY_CONTAINS(window.textOf("summary"), text);
        }
        VERIFY_CONTAINS(
            window.find<TableView>("list").model()->index(0, 1).data(Qt::ToolTipRole).toString().toStdString(),
            "&lt;img src=x&gt;");
    }

    void remembersTheSourceThePageAndTheTheme() {
        const Database database;
        {
            Window window(openWithHandlers);
            window.openSource(database.request);
            window.find("goLocks");
            QTest::keyClick(&window, Qt::Key_5, Qt::ControlModifier);
            window.findChild<QAction*>(u"themeDark"_qs)->trigger();
            window.close();
        }
        Window window(openWithHandlers);
        window.openLastSource();
        COMPARE_TEXT(window.textOf("pageTitle") + window.textOf("sourceName"), "Locksqueue.sqlite");
        QVERIFY(window.grab().toImage().pixelColor(window.width() - 50, window.height() - 50).lightness() < 60);
    }
};

const bool windowSuite = registerSuite<WindowTest>();

} // namespace qs::test

#include "window_test.moc"
