#include "app/sources.h"
#include "items/sample_recorder.h"
#include "support/bus.h"
#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"
#include "support/window.h"
#include "views/alerts/tray.h"

#include <QAbstractButton>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>

#include <mutex>

namespace qs::test {

/// The notification service of a desktop, on a bus of the test's own.
class NotificationService : public QDBusVirtualObject {
public:
    struct Shown {
        uint replaces;
        QString title;
        QString body;
    };

    NotificationService() {
        m_bus.registerVirtualObject(m_path, this);
        m_bus.registerService(m_name);
    }
    ~NotificationService() override {
        m_bus.unregisterService(m_name);
        m_bus.unregisterObject(m_path);
    }

    std::vector<Shown> shown() const {
        const std::scoped_lock lock(m_mutex);
        return m_shown;
    }
    void clickLast() {
        m_bus.send(QDBusMessage::createSignal(m_path, m_name, u"ActionInvoked"_qs)
                   << static_cast<uint>(shown().size()) << u"default"_qs);
    }

    QString introspect(const QString& /*path*/) const override { return {}; }
    bool handleMessage(const QDBusMessage& message, const QDBusConnection& bus) override {
        if (message.member() == u"GetCapabilities") {
            return bus.send(message.createReply(QStringList{u"actions"_qs, u"body-markup"_qs}));
        }
        if (message.member() != u"Notify" || message.signature() != u"susssasa{sv}i") {
            return false;
        }
        const std::scoped_lock lock(m_mutex);
        const QVariantList given = message.arguments();
        m_shown.push_back({given[1].toUInt(), given[3].toString(), given[4].toString()});
        return bus.send(message.createReply(static_cast<uint>(m_shown.size())));
    }

private:
    QString m_name = u"org.freedesktop.Notifications"_qs;
    QString m_path = u"/org/freedesktop/Notifications"_qs;
    QDBusConnection m_bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, u"desktop"_qs);
    mutable std::mutex m_mutex;
    std::vector<Shown> m_shown;
};

class AlertsTest : public QObject {
    Q_OBJECT

    PrivateBus m_bus;

    static void openAndWait(Window& window, const Database& database, std::string_view failed) {
        window.openSource(database.request, PageId::Overview);
        QTRY_COMPARE(window.textOf("tileFailed"), cat("Failed", failed));
    }

    static void choose(const QObject& owner, const QString& text) {
        const auto actions = owner.findChildren<QAction*>();
        const auto found = std::ranges::find(actions, text, &QAction::text);
        QVERIFY(found != actions.end());
        (*found)->trigger();
    }

    static void openOptions(Window& window) { choose(window, u"&Alerts…"_qs); }

private Q_SLOTS:
    void init() { Preferences().clear(); }

    void aNewCauseIsANoticeThatLeadsToItsFailures() {
        NotificationService desktop;
        const Database database;
        database.addFailures(2);
        Window window(openWithHandlers);
        openAndWait(window, database, "2");
        database.query("INSERT INTO failed_jobs (uuid, connection, queue, payload, exception) "
                       "SELECT 'new' || id, connection, queue, payload, replace(exception, 'Broken', '<b>Cut & run') "
                       "FROM failed_jobs");
        QTRY_COMPARE_WITH_TIMEOUT(desktop.shown().size(), 1U, 30000);
        QCOMPARE(desktop.shown().at(0).title,
                 toQString(database.source().name + ": ScriptedJob fails for a new cause"));
        QCOMPARE(desktop.shown().at(0).body, "RuntimeException: &lt;b&gt;Cut &amp; run N");
        const auto& tray = *window.findChild<QSystemTrayIcon*>();
        const QImage withDot = tray.icon().pixmap(64).toImage();
        QVERIFY(tray.toolTip().endsWith(u"fails for a new cause"));

        desktop.clickLast();
        QTRY_COMPARE(window.columnText("list", 0), "4,3");
        QVERIFY(tray.toolTip().endsWith(u": 0 jobs, 4 failed"));
        QVERIFY(tray.icon().pixmap(64).toImage() != withDot);
    }

    void aStormIsOneNoticeWithoutWhatIsSwitchedOff() {
        NotificationService desktop;
        const Database database;
        database.addFailures(30);
        database.dispatch({scripted("a", "", R"("queue": "mail")")});
        {
            Window window(openWithHandlers);
            openAndWait(window, database, "30");
            openOptions(window);
            window.click("alertOnProblem");
            window.type("duration", u"soon"_qs);
            QVERIFY(!window.find("confirm").isEnabled());
            window.type("duration", u"1h"_qs);
            window.click("confirm");
        }
        Window window(openWithHandlers);
        openAndWait(window, database, "30");
        database.query("CREATE TRIGGER storm AFTER UPDATE ON jobs BEGIN INSERT INTO failed_jobs (uuid, connection, "
                       "queue, payload, exception) "
                       "SELECT 'new' || id, connection, queue, payload, replace(exception, 'Job.php', 'Job' || id || "
                       "'.php') FROM failed_jobs; END");
        database.query("UPDATE jobs SET available_at = available_at - 7200");
        QTRY_COMPARE_WITH_TIMEOUT(desktop.shown().size(), 1U, 30000);
        VERIFY_CONTAINS(desktop.shown().at(0).title.toStdString(), ": 30 new failure causes, 1 long wait");
        QVERIFY(desktop.shown().at(0).body.endsWith(u"and 27 more"));
        openOptions(window);
        COMPARE_TEXT(window.textOf("duration"), "60m");
        QVERIFY(!window.find<QAbstractButton>("alertOnProblem").isChecked());
    }

    void theTrayHasALineForEachSourceAndLeadsToIt() {
        const Database first;
        Database second;
        second.request.location = second.file("<b>R&D.sqlite");
        first.addFailures(1);
        QFile::copy(toQString(second.path()), toQString(second.request.location));
        Window window(openWithHandlers);
        openAndWait(window, first, "1");
        openAndWait(window, second, "0");
        const auto& tray = *window.findChild<QSystemTrayIcon*>();
        QVERIFY(tray.toolTip().endsWith(u"0 jobs, 1 failed\n‹b›R&D.sqlite: 0 jobs, 0 failed"));
        QCOMPARE(tray.contextMenu()->actions().at(1)->text(), "<b>R&&D.sqlite: 0 jobs, 0 failed");
        tray.contextMenu()->actions().at(0)->trigger();
        QTRY_COMPARE(window.textOf("tileFailed"), "Failed1");
        choose(window, u"Close &this source"_qs);
        QTRY_COMPARE(tray.toolTip(), "Queuescope\n‹b›R&D.sqlite: 0 jobs, 0 failed");
    }

    void aBatchAndAProblemAreNoticed() {
        NotificationService desktop;
        const Database database;
        database.dispatch({cat(R"({"name": "Export", "batch": [)", scripted("a"), "]}")});
        Session session(openWithHandlers(database.request, {}));
        SourceAlerts alerts(session);
        QTRY_VERIFY(session.diagnostician().latest());
        // The batch is taken up at the first snapshot after the diagnosis.
        const std::int64_t revision = session.snapshot()->revision;
        database.dispatch({scripted("b", "", R"("queue": "mail")")});
        QTRY_VERIFY(session.snapshot()->revision > revision);
        database.work({.queues = {"default"}});
        QTRY_COMPARE_WITH_TIMEOUT(desktop.shown().size(), 1U, 30000);
        VERIFY_CONTAINS(desktop.shown().at(0).title.toStdString(), "The batch \"Export\" has finished");

        Session other(openWithHandlers(database.request, {}));
        const SourceAlerts otherAlerts(other);
        QTRY_VERIFY(other.diagnostician().latest());
        QVERIFY(!otherAlerts.needsAttention());
        database.query("UPDATE jobs SET payload = 'torn'");
        QTRY_COMPARE_WITH_TIMEOUT(desktop.shown().size(), 2U, 30000);
        VERIFY_CONTAINS(desktop.shown().at(1).title.toStdString(), "A payload cannot be read");
        QVERIFY(otherAlerts.needsAttention());
    }

    void theTestNoticeArrivesOrSaysWhyNot() {
        const Database database;
        Window window(openWithHandlers);
        openAndWait(window, database, "0");
        openOptions(window);
        window.click("tryNotice");
        QTRY_COMPARE(window.textOf("noticeTrouble"), "This desktop shows no notifications.");
        const NotificationService desktop;
        // The second takes the place of the first, once that has been given its id.
        QTRY_VERIFY((window.click("tryNotice"), !desktop.shown().empty() && desktop.shown().back().replaces > 0));
        QCOMPARE(desktop.shown().at(0).replaces, 0U);
        COMPARE_TEXT(window.textOf("noticeTrouble"), "");
    }

    void chartsSurviveARestartAndKeepTheirGaps() {
        const Database database;
        Timeline yesterday;
        const auto then = static_cast<double>(systemTime() - 100'000);
        yesterday.add({.counts = {.ready = 5000}}, then, then + 60);
        TimelineFile(database.source()).add(yesterday, systemTime());
        database.dispatch({scripted("a"), scripted("b"), scripted("c")});
        {
            Window window(openWithHandlers);
            openAndWait(window, database, "0");
            QTRY_VERIFY(contains(window.textOf("depthChart"), "5 min: Ready 3,"));
            window.click("range86400");
        }
        database.query("DELETE FROM jobs");
        Window window(openWithHandlers);
        openAndWait(window, database, "0");
        QTRY_VERIFY(contains(window.textOf("depthChart"), "24 h: Ready 3,"));
        window.click("range604800");
        COMPARE_TEXT(window.textOf("depthChart"),
                     "Highest in the last 7 d: Ready 5,000, Delayed 0, Reserved 0. Watched in 2 stretches.");
    }

    void anOutageIsAGapAndNotAZero() {
        const Database database;
        database.dispatch({scripted("a")});
        Session session(openWithHandlers(database.request, {}));
        const SampleRecorder recorder(session);
        QTRY_VERIFY(session.snapshot());
        QVERIFY(QFile::rename(toQString(database.path()), toQString(database.file("away"))));
        QTRY_VERIFY(session.trouble());
        const UnixTime missed = systemTime() + 1;
        QTRY_VERIFY(systemTime() > missed + 1);
        QVERIFY(QFile::rename(toQString(database.file("away")), toQString(database.path())));
        QTRY_VERIFY(!session.trouble());
        const Timeline::Samples& samples = recorder.timeline().samples(0);
        QVERIFY(samples.begin()->first < missed && !samples.contains(missed) && samples.rbegin()->first > missed);
        QVERIFY(std::ranges::all_of(samples, [](const auto& step) { return step.second.ready == 1; }));
    }

    void samplesThatCannotBeKeptAreSaidToBeSo() {
        const Database database;
        writeFile(TimelineFile(database.source()).path(), "queuescope samples 2\n");
        Window window(openWithHandlers);
        openAndWait(window, database, "0");
        QTRY_VERIFY(contains(window.textOf("samplesTrouble"), "written by a newer Queuescope"));
    }
};

const bool alertsSuite = registerSuite<AlertsTest>();

} // namespace qs::test

#include "alerts_test.moc"
