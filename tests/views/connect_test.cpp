#include "app/sources.h"
#include "base/display_zone.h"
#include "connections/config_folder.h"
#include "connections/connections_file.h"
#include "connections/saved.h"
#include "support/laravel.h"
#include "support/server.h"
#include "support/ssh_server.h"
#include "support/suite.h"
#include "support/window.h"
#include "views/source_view.h"

#include <QApplication>
#include <QLineEdit>
#include <QTabBar>

#include <csignal>

namespace qs::test {

class ConnectTest : public QObject {
    Q_OBJECT

    static void pressControl(Window& window, Qt::Key key) {
        window.activateWindow();
        QVERIFY(QTest::qWaitFor([&] { return QApplication::activeWindow() == &window; }));
        QTest::keyClick(&window, key, Qt::ControlModifier);
    }

    static void runFromPalette(Window& window, const QString& typed) {
        pressControl(window, Qt::Key_K);
        window.type("paletteField", typed);
        QTest::keyClick(&window.find("paletteField"), Qt::Key_Return);
        QCoreApplication::processEvents();
    }

    static std::string tabTitles(Window& window) {
        const auto& bar = window.find<QTabBar>("sourceTabs");
        std::string titles;
        for (int index = 1; index < bar.count(); ++index) {
            titles += cat(index == bar.currentIndex() ? "*" : "", bar.tabText(index).toStdString(), ' ');
        }
        return titles;
    }

private Q_SLOTS:
    void init() {
        Preferences().clear();
        QFile::remove(toQString(configFolder() + "/connections.json"));
    }

    void aConnectionIsTestedSavedAndAskedForAgainWithoutAKeychain() {
        const Laravel app("", sql::Driver::Postgres);
        app.dispatch({scripted("a")});
        {
            Window window(openWithHandlers);
            window.click("connect");
            window.type("Source", toQString(app.request.location));
            QTRY_VERIFY(window.find("Source").hasFocus());
            window.type("Name", u"<b>R&D"_qs);
            QVERIFY(!contains(window.textOf("Source"), "%40"));
            window.type("Password", u"hunter2"_qs);
            window.click("test");
            QTRY_VERIFY(contains(window.textOf("outcome"), "password authentication failed"));
            window.type("Password", toQString(app.address.password));
            window.click("test");
            QTRY_VERIFY(contains(window.textOf("outcome"), "Connected to PostgreSQL"));
            window.click("confirm");
            QTRY_COMPARE(window.textOf("tileReady"), "Ready1");
            COMPARE_TEXT(window.textOf("sourceName") + tabTitles(window), "<b>R&D*<b>R&&D ");
            VERIFY_CONTAINS(window.textOf("openFailure"), "asked for each time");
        }
        for (const char* file : {"/settings.ini", "/connections.json"}) {
            QVERIFY(!contains(readFile(configFolder() + file), "rd#1") &&
                    !contains(readFile(configFolder() + file), "rd%231"));
        }
        Window window(openWithHandlers);
        window.openLastSource();
        window.find("secret");
        window.click("cancel");
        VERIFY_CONTAINS(window.textOf("openFailure"), "was not given");
        window.click("open <b>R&D");
        window.type("secret", toQString(app.address.password));
        window.click("confirm");
        QTRY_COMPARE(window.textOf("tileReady"), "Ready1");
    }

    void aMalformedUrlShowsNoPieceOfItsPassword() {
        Window window(openWithHandlers);
        window.openSource({.location = "mysql://app:12/hunter2@127.0.0.1/shop"});
        VERIFY_CONTAINS(window.textOf("openFailure"), "not valid");
        QVERIFY(!contains(window.textOf("openFailure") + readFile(configFolder() + "/settings.ini"), "hunter2"));
    }

    void severalAreOpenAtOnceAndEachActsOnItsOwn() {
        const Database first;
        const Database second;
        first.addFailures(1);
        second.addFailures(2);
        saveConnection({.location = first.path(), .saved = {.name = "first"}});
        saveConnection({.location = second.path(), .saved = {.name = "second", .colour = "red"}});
        Window window(openWithHandlers);
        window.click("open first");
        window.click("goFailed");
        window.clickRow("list", 0);
        runFromPalette(window, u"secnd"_qs);
        QTRY_COMPARE(tabTitles(window), "first *second ");
        window.click("goFailed");
        window.clickRow("list", 0);
        pressControl(window, Qt::Key_R);
        QTRY_COMPARE(second.query("SELECT count(*) FROM jobs"), "1");
        COMPARE_TEXT(first.query("SELECT count(*) FROM jobs"), "0");

        // An open one is shown as it was left.
        pressControl(window, Qt::Key_T);
        window.click("open first");
        COMPARE_TEXT(tabTitles(window) + window.textOf("pageTitle"), "*first second Failed");
        runFromPalette(window, u"retry"_qs);
        QTRY_COMPARE(first.query("SELECT count(*) FROM jobs"), "1");
        pressControl(window, Qt::Key_W);
        COMPARE_TEXT(tabTitles(window) + window.textOf("sourceName"), "*second second");
        window.click("closeTab");
        window.click("remove first");
        window.click("confirm");
        QTRY_COMPARE(savedConnections().size(), 1U);
        QTRY_VERIFY(!window.visible("open first"));
    }

    void quittingWaitsForAWorkerOnAnotherTab() {
        const Database database;
        Window window(openWithHandlers);
        window.click("openSample");
        QTRY_COMPARE(window.textOf("startStop"), "Stop");
        window.openSource(database.request);
        QTRY_COMPARE(tabTitles(window), "Sample shop *queue.sqlite ");
        QVERIFY(!window.close());
        window.click("confirm");
        QTRY_VERIFY_WITH_TIMEOUT(!window.isVisible(), 30000);
        QVERIFY(window.findChild<SourceView*>()->worker().isStopped());
    }

    void aRecentSourceIsSavedAndReadOnlyCannotBeUnlocked() {
        const Database database;
        database.addFailures(1);
        Window window(openWithHandlers);
        window.openSource(database.request);
        window.click("closeTab");
        window.click("save queue.sqlite");
        window.type("Name", u"prod"_qs);
        window.click("confirm");
        QTRY_COMPARE(tabTitles(window), "*prod ");
        pressControl(window, Qt::Key_T);
        QVERIFY(!window.visible("open queue.sqlite"));
        window.click("edit prod");
        window.click("readOnly");
        window.click("confirm");
        QTRY_VERIFY(!window.find("padlock").isEnabled());
        COMPARE_TEXT(tabTitles(window), "*prod ");
        runFromPalette(window, u"unlock"_qs);
        window.click("goFailed");
        window.clickRow("list", 0);
        window.click("retry");
        VERIFY_CONTAINS(window.textOf("banner"), "read-only");
        window.click("startStop");
        COMPARE_TEXT(window.textOf("startStop"), "Start");
        VERIFY_CONTAINS(
            errorOf([&] { window.findChild<SourceView*>()->session().opened().source.open(Access::Write); }),
            "read-only");
        COMPARE_TEXT(database.query("SELECT count(*) FROM failed_jobs"), "1");
    }

    void aRemoteProjectAsksAboutItsHostOpensLockedAndOutlivesItsTunnel() {
        SshServer sshd;
        const Laravel app("", sql::Driver::Postgres);
        app.addFailures(1);
        writeFile(sshd.knownHosts(), "");
        sshd.configureClient("IdentityFile " + sshd.key("locked"));
        Window window(openWithHandlers);
        window.click("connect");
        window.type("Source", toQString(app.file("")));
        window.type("SSH host", u"web1"_qs);
        window.type("PHP command", toQString(phpBinary()));
        window.click("confirm");
        VERIFY_CONTAINS(window.textOf("inquiryText"), sshd.hostFingerprint());
        window.click("confirm");
        window.type("secret", toQString(SshServer::passphrase));
        window.click("confirm");
        window.click("goFailed");
        window.clickRow("list", 0);
        window.click("retry");
        VERIFY_CONTAINS(window.textOf("banner"), "locked");

        sshd.stop();
        kill(sshd.masters().at(0), SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(contains(window.textOf("troubleBanner"), "The tunnel is being reopened"), 30000);
        sshd.start();
        QTRY_VERIFY_WITH_TIMEOUT(!window.visible("troubleBanner"), 60000);
        window.click("padlock");
        window.clickRow("list", 0);
        window.click("retry");
        QTRY_COMPARE_WITH_TIMEOUT(app.query("SELECT count(*) FROM jobs"), "1", 30000);
        window.click("closeTab");
        QTRY_VERIFY(sshd.masters().empty());
    }

    void thePaletteRanksAndOffersOnlyWhatCanBeDone() {
        const Database database;
        Window window(openWithHandlers);
        window.openSource(database.request);
        window.find("goJobs");
        pressControl(window, Qt::Key_K);
        window.type("paletteField", u"horizon"_qs);
        COMPARE_TEXT(window.columnText("paletteList", 0), "");
        window.type("paletteField", u"lock"_qs);
        COMPARE_TEXT(window.columnText("paletteList", 0), "Lock or unlock  File,Locks  View");
        QTest::keyClick(&window.find("paletteField"), Qt::Key_Down);
        QTest::keyClick(&window.find("paletteField"), Qt::Key_Return);
        QTRY_COMPARE(window.textOf("pageTitle"), "Locks");
        QVERIFY(!window.visible("palette"));
    }

    void timesFollowTheChosenZone() {
        Database database;
        database.dispatch({scripted("a")});
        database.query("UPDATE jobs SET available_at = 1751371200, created_at = 1751371200");
        database.request.envFile = database.file(".env");
        writeFile(database.request.envFile, "APP_TIMEZONE=Europe/Berlin");
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Jobs);
        window.clickRow("list", 0);
        const auto hover = [&] {
            const QAbstractItemModel& model = *window.find<TableView>("list").model();
            return model.index(0, model.columnCount() - 1).data(Qt::ToolTipRole).toString();
        };
        QTRY_COMPARE(hover(), u"2025-07-01 12:00:00 UTC"_qs);
        runFromPalette(window, u"zone app"_qs);
        QCOMPARE(hover(), u"2025-07-01 14:00:00 CEST"_qs);
        QTRY_VERIFY(contains(window.textOf("summary"), "14:00:00 CEST"));
        COMPARE_TEXT(utcTime(1'751'371'200), "2025-07-01 12:00:00 UTC");
        qputenv("TZ", "Asia/Tokyo");
        runFromPalette(window, u"zone local"_qs);
        qunsetenv("TZ");
        QCOMPARE(hover(), u"2025-07-01 21:00:00 JST"_qs);
    }
};

const bool connectSuite = registerSuite<ConnectTest>();

} // namespace qs::test

#include "connect_test.moc"
