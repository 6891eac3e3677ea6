#include "app/sources.h"
#include "items/value_tree_model.h"
#include "support/laravel.h"
#include "support/suite.h"
#include "support/window.h"

#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTabBar>
#include <QTextBrowser>

namespace qs::test {

class InspectorTest : public QObject {
    Q_OBJECT

    static void clickText(Window& window, const char* page, const QString& text) {
        auto& browser = window.find<QTextBrowser>(page);
        QTRY_VERIFY2(browser.toPlainText().contains(text), qPrintable(browser.toPlainText()));
        QTextCursor cursor = browser.document()->find(text);
        cursor.setPosition(cursor.selectionStart() + 1);
        browser.setTextCursor(cursor);
        QTest::mouseClick(browser.viewport(), Qt::LeftButton, {}, browser.cursorRect(cursor).center());
    }

    static void openTab(Window& window, int index) {
        const QList<QTabBar*> bars = window.find("inspector").findChildren<QTabBar*>();
        QTabBar* tabs = *std::ranges::find_if(bars, &QWidget::isVisible);
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(index).center());
    }

    static void chooseFromMenu(const QString& text) {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu);
        const QList<QAction*> actions = menu->actions();
        const auto action = std::ranges::find(actions, text, &QAction::text);
        QVERIFY(action != actions.end());
        QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*action).center());
    }

    static bool shows(Window& window, const char* name, std::string_view part) {
        return contains(window.textOf(name), part);
    }

private Q_SLOTS:
    void init() { Preferences().clear(); }

    void secretsAreMaskedUntilRevealedAndLinksOpen() {
        const Database database;
        database.query("CREATE TABLE authors (id INTEGER, name TEXT, api_token TEXT)");
        database.query("INSERT INTO authors VALUES (42, '<b>Ada</b>', 'row-secret')");
        database.dispatch(
            {R"({"chain": [{"job": "App\\First", "arguments": {"password": "hunter2", "author": {"$model": "App\\Author", "id": 42}}},
                                         {"job": "App\\Second", "arguments": {"city": "<i>Bern</i>", "token": "link-secret"}}]})"});
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Jobs);
        window.clickRow("list", 0);
        clickText(window, "summary", u"Show row"_qs);
        VERIFY_CONTAINS(window.textOf("summary"), "<b>Ada</b>");
        window.click("copy");
        chooseFromMenu(u"Copy as JSON"_qs);
        QTRY_VERIFY(QApplication::clipboard()->text().contains(u"\"name\": \"<b>Ada</b>\""));
        std::string seen =
            window.columnText("list", 1) + window.textOf("summary") + QApplication::clipboard()->text().toStdString();
        openTab(window, 1);
        seen += window.columnText("data", 1);
        openTab(window, 4);
        QVERIFY(!window.visible("raw"));
        QVERIFY2(contains(seen, "••••") && !contains(seen, "hunter2") && !contains(seen, "-secret"), seen.c_str());

        window.click("reveal");
        QTRY_VERIFY(shows(window, "raw", "hunter2"));
        openTab(window, 0);
        clickText(window, "summary", u"Second"_qs);
        QTRY_COMPARE(window.textOf("jobTitle"), "Second");
        VERIFY_CONTAINS(window.textOf("summary"), "\"<i>Bern</i>\"");
        window.click("back");
        QTRY_COMPARE(window.textOf("jobTitle"), "First");
    }

    void aMissingKeyIsAskedForAndThenServesListAndSearch() {
        const Laravel app;
        app.dispatchInPhp({scripted("sealed", {}, {}, "EncryptedJob")});
        const std::string env = readFile(app.request.envFile);
        const std::string line =
            env.substr(env.find("APP_KEY=")).substr(0, env.substr(env.find("APP_KEY=")).find('\n'));
        Window window(openWithHandlers);
        window.openSource({.location = app.path()}, PageId::Jobs);
        window.clickRow("list", 0);
        clickText(window, "summary", u"Enter the key"_qs);
        window.type("key", QString(32, u'x'));
        window.click("confirm");
        VERIFY_CONTAINS(window.textOf("error"), "does not decrypt");
        window.type("key", toQString(line));
        window.click("confirm");
        QTRY_VERIFY(shows(window, "summary", "\"sealed\""));
        window.type("search", u"arg.label:sealed"_qs);
        QTest::keyClick(&window.find("search"), Qt::Key_Return);
        QTRY_VERIFY(contains(window.columnText("list", 1), "\"sealed\""));
        Preferences().sync();
        QVERIFY(!contains(readFile(Preferences().fileName().toStdString()), line.substr(16, 12)));
    }

    void aTraceFoldsVendorFramesAndOpensTheEditor() {
        const Laravel app;
        app.dispatchInPhp({scripted("a", R"("throw")")});
        app.workInPhp();
        const std::string log = app.file("editor log");
        writeFile(app.file("editor.sh"), "echo \"$2 $3\" > \"$1\"");
        Preferences().setValue("editor",
                               toQString(cat("sh \"", app.file("editor.sh"), "\" \"", log, "\" {file} {line}")));
        Preferences().remember(app.project());
        Window window(openWithHandlers);
        window.openSource(app.project(), PageId::Failed);
        window.clickRow("list", 0);
        window.find("summary");
        openTab(window, 2);
        QVERIFY(!shows(window, "trace", "BoundMethod.php"));
        clickText(window, "trace", u"vendor frames"_qs);
        VERIFY_CONTAINS(window.textOf("trace"), "BoundMethod.php");
        clickText(window, "trace", u"Jobs/ScriptedJob.php"_qs);
        QTRY_VERIFY(contains(readFile(log), "/app/Jobs/ScriptedJob.php "));
    }

    void thePasteWindowRepairsAndTakesTenMegabytes() {
        const Database database;
        Window window(openWithHandlers);
        window.openSource(database.request);
        window.find("goJobs");
        QTest::keyClick(&window, Qt::Key_V, Qt::ControlModifier | Qt::ShiftModifier);
        const auto paste = [&](const std::string& text) {
            QApplication::clipboard()->setText(toQString(text));
            QTest::keyClick(&window.find("editor"), Qt::Key_A, Qt::ControlModifier);
            QTest::keyClick(&window.find("editor"), Qt::Key_V, Qt::ControlModifier);
        };
        paste(R"(O:8:"App\Ship":1:{s:7:"*city";s:9:"Bern";})");
        QTRY_VERIFY(shows(window, "summary",
                          "Put back the NUL bytes of 1 property name. Corrected the stated length of 1 string."));
        VERIFY_CONTAINS(window.textOf("summary"), "\"Bern\"");

        paste(cat("a:2:{i:0;s:10000000:\"", QByteArray(10'000'000, 'x').toStdString(), "\";i:1;?"));
        QTRY_VERIFY_WITH_TIMEOUT(shows(window, "summary", "damaged at byte 10000027"), 30000);
        openTab(window, 4);
        window.click("showHex");
        COMPARE_TEXT(window.textOf("bytesPosition"), "10 MB, page 626 of 626");
        VERIFY_CONTAINS(window.textOf("raw"), "10000024  3a 31 3b 3f");
    }

    void aBatchShowsItsCallbacksAndAJobItsLock() {
        const Laravel app;
        app.dispatchInPhp(
            {scripted("u", {}, {}, "UniqueJob"), cat(R"({"batch": [)", scripted("a"), R"(], "then": "all done"})")});
        Window window(openWithHandlers);
        window.openSource(app.request, PageId::Batches);
        window.clickRow("list", 0);
        openTab(window, 2);
        QTRY_VERIFY(shows(window, "summary", "RunLog::add($description);"));
        window.click("goJobs");
        window.clickRow("list", 0);
        clickText(window, "summary", u"laravel_unique_job"_qs);
        COMPARE_TEXT(window.textOf("pageTitle"), "Locks");
    }

    void aLongArrayIsGroupedIntoRanges() {
        const auto list = std::make_shared<php::Value>(php::Value::array());
        for (int number = 0; number < 1201; ++number) {
            list->append(php::Value::integer(number));
        }
        ValueTreeModel model(nullptr);
        model.setValue(list);
        const QModelIndex last = model.index(model.rowCount() - 1, 0);
        QCOMPARE(last.data().toString() + last.siblingAtColumn(1).data().toString(), u"1,000 …201 items"_qs);
        QCOMPARE(model.index(model.rowCount(last) - 1, 1, last).data().toString(), u"1200"_qs);
    }

    void theSearchBoxSuggestsSavesAndLeadsToTheOtherList() {
        const Database database;
        database.addFailures(2);
        database.dispatch({scripted("w"), R"({"job": "App\\Other"})"});
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Jobs);
        auto& box = window.find<QLineEdit>("search");
        window.type("search", u"class:scr"_qs);
        QTRY_VERIFY(QApplication::activePopupWidget());
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Down);
        QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_Return);
        QTRY_COMPARE(box.text(), u"class:ScriptedJob "_qs);
        QTRY_COMPARE(window.columnText("list", 0), "1");
        box.findChild<QAction*>(u"savedSearches"_qs)->trigger();
        chooseFromMenu(u"Save this search"_qs);

        window.type("search", u"ok attempts:many"_qs);
        QTest::keyClick(&box, Qt::Key_Return);
        QCOMPARE(box.selectedText(), u"attempts:many"_qs);
        box.findChild<QAction*>(u"savedSearches"_qs)->trigger();
        chooseFromMenu(u"class:ScriptedJob"_qs);
        COMPARE_TEXT(window.textOf("elsewhere"), "2 in Failed");
        window.click("elsewhere");
        COMPARE_TEXT(window.textOf("pageTitle"), "Failed");
        QTRY_COMPARE(window.columnText("list", 0), "2,1");

        window.click("export");
        chooseFromMenu(u"Export as CSV…"_qs);
        window.find<QLineEdit>("fileNameEdit").setText(toQString(database.file("out")));
        window.findChild<QFileDialog*>()->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Save)->click();
        QTRY_VERIFY(shows(window, "banner", "Wrote 2 failed jobs"));
        QCOMPARE(split(readFile(database.file("out.csv")), '\n').size(), 3U);
    }

    void aSlowSearchShowsItsProgressAndCanBeCancelled() {
        const Database database;
        database.dispatch({scripted("a")});
        database.query("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) INSERT INTO "
                       "jobs (queue, payload, attempts, available_at, created_at) "
                       "SELECT queue, payload, 0, 1, 1 FROM n, (SELECT * FROM jobs WHERE id = 1)");
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Jobs);
        const QAbstractItemModel& model = *window.find<TableView>("list").model();
        // Each of these terms decodes every row, and together they take far longer than a click.
        QString slow;
        for (int term = 0; term < 300; ++term) {
            slow += u"arg.label:a "_qs;
        }
        window.find<QLineEdit>("search").setText(slow);
        QTest::keyClick(&window.find("search"), Qt::Key_Return);
        window.find("searchProgress");
        QTRY_VERIFY(model.rowCount() > 0);
        window.click("stopSearch");
        QVERIFY(window.textOf("count").ends_with(", stopped") && model.rowCount() > 0 && model.rowCount() < 20000);
        QVERIFY(!window.visible("searchProgress"));
    }
};

const bool inspectorSuite = registerSuite<InspectorTest>();

} // namespace qs::test

#include "inspector_test.moc"
