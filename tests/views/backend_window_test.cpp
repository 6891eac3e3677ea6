#include "app/sources.h"
#include "payload/secrets.h"
#include "support/brokers.h"
#include "support/suite.h"
#include "support/window.h"
#include "views/widgets/banner.h"

#include <QTabWidget>

namespace qs::test {

class BackendWindowTest : public QObject {
    Q_OBJECT

    static std::unique_ptr<Window> windowOn(const Database& app) {
        auto window = std::make_unique<Window>(openWithHandlers);
        window->openSource(app.request, PageId::Overview);
        window->find("goJobs");
        return window;
    }

    static std::string jobWithPassword() {
        return R"({"job": "App\\Jobs\\ScriptedJob", "arguments": {"label": "a", "script": [], "password": "hunter2"}})";
    }

private Q_SLOTS:
    void aDeadServerGivesABannerAndRecovers() {
        RedisServer server;
        const BrokerDatabase app(server.url());
        app.dispatch({scripted("a")});
        const auto window = windowOn(app);
        QVERIFY(!window->visible("goQueues") && !window->visible("goHorizon"));
        window->click("goJobs");
        QTRY_COMPARE(window->find<TableView>("list").model()->rowCount(), 1);
        server.stop();
        VERIFY_CONTAINS(window->find<Banner>("troubleBanner").text().toStdString(),
                        cat("redis://127.0.0.1:", server.port()));
        server.start();
        app.dispatch({scripted("b"), scripted("c")});
        QTRY_COMPARE_WITH_TIMEOUT(window->find<TableView>("list").model()->rowCount(), 2, 20000);
        QVERIFY(!window->visible("troubleBanner"));
    }

    void kicksAndPausesATube() {
        const BeanstalkServer server;
        const BrokerDatabase app(server.url());
        app.dispatch({scripted("a"), scripted("b", "", R"("delay": 600)")});
        const auto window = windowOn(app);
        window->click("goQueues");
        window->clickRow("brokerQueues", 0);
        QTRY_VERIFY(window->columnText("nextJobs", 0) == "ready,delayed");
        window->click("kickTube");
        QTRY_VERIFY(countsOf(app.source()) == "2 0 0 0 0");
        QTRY_VERIFY(window->find("pauseTube").isEnabled());
        window->click("pauseTube");
        QTRY_VERIFY(window->columnText("brokerQueues", 1) == "paused");
    }

    void theNextJobsOfATubeAreMasked() {
        const BeanstalkServer server;
        const BrokerDatabase app(server.url());
        app.dispatch({jobWithPassword()});
        const auto window = windowOn(app);
        window->click("goQueues");
        window->clickRow("brokerQueues", 0);
        QTRY_VERIFY(contains(window->columnText("nextJobs", 3), "password"));
        VERIFY_CONTAINS(window->columnText("nextJobs", 3), cat("password: \"", secretMask));
    }

    void horizonsJobsAreMasked() {
        const RedisServer server;
        const BrokerDatabase app(server.url() + "&horizon=h:");
        app.dispatch({jobWithPassword()});
        app.work();
        const auto window = windowOn(app);
        window->click("goHorizon");
        QTRY_VERIFY(contains(window->columnText("horizonCompleted", 1), "password"));
        VERIFY_CONTAINS(window->columnText("horizonCompleted", 1), cat("password: \"", secretMask));
    }

    void samplingSqsAsksFirstAndFillsTheList() {
        if (!Moto::isInstalled()) {
            QSKIP(Moto::absence);
        }
        const Moto server;
        server.createQueue("default");
        const BrokerDatabase app(server.url());
        app.dispatch({scripted("a", "", R"("group": "tenant-7")")});
        const auto window = windowOn(app);
        window->click("goJobs");
        QTRY_VERIFY(window->find<TableView>("list").placeholder().detail.contains(u"spends one of the job's attempts"));
        window->click("goQueues");
        window->clickRow("brokerQueues", 0);
        window->click("sampleQueue");
        window->click("confirm");
        QTRY_COMPARE_WITH_TIMEOUT(window->find<TableView>("list").model()->rowCount(), 1, 20000);
    }

    void horizonsFailuresLeadToTheFailedPage() {
        const RedisServer server;
        const BrokerDatabase app(server.url() + "&horizon=h:");
        app.dispatch({scripted("good"), scripted("bad", R"("throw")")});
        app.work();
        const auto window = windowOn(app);
        window->click("goHorizon");
        QTRY_VERIFY(contains(window->columnText("horizonCompleted", 1), "good"));
        QTRY_COMPARE(window->find<TableView>("supervisors").placeholder().title, u"Horizon is not running"_qs);
        window->type("search", u"class:ScriptedJob"_qs);
        QTest::keyClick(&window->find("search"), Qt::Key_Return);
        QVERIFY(!window->find("search").property("wrong").toBool());
        window->find<QTabWidget>("horizonLists").setCurrentIndex(1);
        window->clickRow("horizonFailed", 0);
        window->find("failedPage");
        QTRY_COMPARE(window->find<TableView>("list").model()->rowCount(), 1);
    }
};

const bool backendWindowSuite = registerSuite<BackendWindowTest>();

} // namespace qs::test

#include "backend_window_test.moc"
