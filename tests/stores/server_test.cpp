#include "stores/sql/drivers.h"
#include "support/laravel.h"
#include "support/server.h"
#include "support/suite.h"

#include <csignal>
#include <future>

namespace qs::test {

/// What only a server has: logins, TLS, row locks, and going away.
class ServerTest : public QObject {
    Q_OBJECT

    sql::Driver m_driver = sql::Driver::Mysql;

    bool isMysql() const { return m_driver == sql::Driver::Mysql; }

    static std::vector<std::string> numberedJobs(int count, std::string_view script) {
        std::vector<std::string> jobs(static_cast<std::size_t>(count));
        std::ranges::generate(jobs, [&, number = 0]() mutable { return scripted(cat('j', ++number), script); });
        return jobs;
    }

    static void verifyEachRanOnce(const Laravel& app, std::size_t count) {
        const std::vector<std::string> runs = split(app.runs(), ' ');
        QCOMPARE(runs.size(), count);
        QCOMPARE(std::set(runs.begin(), runs.end()).size(), count);
        COMPARE_TEXT(app.query("SELECT count(*) FROM failed_jobs"), "0");
    }

private Q_SLOTS:
    void initTestCase_data() { addDriverRows(true); }

    void init() {
        QFETCH_GLOBAL(sql::Driver, driver);
        m_driver = driver;
    }

    void aPasswordShowsNowhere() {
        const Laravel app("", m_driver);
        sql::Address wrong = app.address;
        wrong.password = "hunter2";
        for (const std::string& url : {Server::urlOf(wrong), cat("mysql://app:hunter2#x@127.0.0.1:", wrong.port, "/db"),
                                       cat("pgsql://app:1/hunter2@127.0.0.1:", wrong.port, "/db")}) {
            const Finished refused = queuescope({"status", url});
            QCOMPARE(refused.status, 1);
            QVERIFY2(!contains(refused.err, "hunter2"), refused.err.c_str());
        }
        const Finished settings = queuescope(app.command({"settings"}));
        VERIFY_CONTAINS(settings.out, cat("jobs in ", app.address.text()));
        QVERIFY(!contains(settings.out, "p@ss") && !contains(settings.out, "a2tra2"));
        Process watcher(programPath(), {"status", app.request.location, "--watch"});
        QTRY_VERIFY(contains(watcher.outputSoFar(), "QUEUE"));
        QVERIFY(!contains(readFile(cat("/proc/", watcher.id(), "/cmdline")), "p%40ss"));
        wrong.password.clear();
        QCOMPARE(queuescope({"status", Server::urlOf(wrong), "--env-file", app.request.envFile}).status, 0);
    }

    void connectsThroughASocket() {
        const Laravel app("", m_driver);
        const std::string url = cat(isMysql() ? "mysql" : "pgsql", "://root@localhost:", app.address.port, '/',
                                    app.address.database, "?unix_socket=", Server::of(m_driver).socket());
        COMPARE_TEXT(openSource({.location = url}).product, nameOf(m_driver));
    }

    void tlsIsVerifiedOrRefused() {
        const Laravel app("", m_driver);
        Server& server = Server::of(m_driver);
        const auto open = [&](const std::string& query) {
            return errorOf([&] { openSource({.location = app.request.location + query}); });
        };
        const std::string trusting = "?sslmode=require&sslrootcert=" + server.authority();
        VERIFY_CONTAINS(open("?sslmode=require"), "TLS was asked for");
        VERIFY_CONTAINS(open(trusting), "TLS was asked for");
        if (isMysql()) {
            writeFile(app.request.envFile,
                      cat(readFile(app.request.envFile), "MYSQL_ATTR_SSL_CA=", server.authority()));
            VERIFY_CONTAINS(errorOf([&] { openSource(app.project()); }), "TLS was asked for");
        } else {
            VERIFY_CONTAINS(
                Process("env", {"PGSSLMODE=verify-full", programPath(), "status", app.request.location}).finish().err,
                "TLS was asked for");
        }
        server.stop();
        server.start(true);
        VERIFY_CONTAINS(open("?sslmode=require"), "TLS was asked for");
        COMPARE_TEXT(open(trusting), "");
        server.stop();
        server.start();
    }

    void followsSchemasPrefixesAndSessionZones() {
        const Laravel app("DB_PREFIX=shop_\nDB_TIMEZONE=+09:00\nAPP_TIMEZONE=Asia/Tokyo\n", m_driver);
        if (!isMysql()) {
            app.query("ALTER SCHEMA public RENAME TO tenant");
            writeFile(app.request.envFile, readFile(app.request.envFile) + "DB_SCHEMA=tenant");
        }
        app.dispatchInPhp({scripted("a", R"("throw")")});
        app.workInPhp();
        const php::Value failure = queuescope(app.command({"failed", "--json"})).rows().at(0);
        QVERIFY(std::abs(failure["failed_at"].number - systemTime()) < 600);
    }

    void aHugeExceptionIsStillRecorded() {
        const Laravel app("", m_driver);
        app.dispatch({scripted("a", R"("huge")"), scripted("b")});
        QCOMPARE(app.workThroughPhp({"--memory=1000"}).status, 0);
        COMPARE_TEXT(app.runs() + app.query("SELECT count(*) FROM failed_jobs WHERE exception LIKE '%Stack trace%'"),
                     "a b1");
    }

    void aQueryCanBeCancelled() {
        const Laravel app("", m_driver);
        const std::stop_source stop;
        const auto connection = sql::openDatabase(app.address, Access::Read, stop.get_token());
        auto slow = std::async(std::launch::async, [&] {
            return errorOf([&] { connection->scalar(isMysql() ? "SELECT sleep(600)" : "SELECT pg_sleep(600)"); });
        });
        const std::string sleepers =
            isMysql() ? "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'SELECT sleep%'"
                      : "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'SELECT pg_sleep%'";
        QTRY_COMPARE(app.query(sleepers), "1");
        std::stop_source(stop).request_stop();
        COMPARE_TEXT(slow.get(), "Cancelled.");
        QTRY_COMPARE(app.query(sleepers), "0");
        connection->cancelOn({});
        QCOMPARE(connection->scalar("SELECT 7"), 7);
    }

    void aRowThatAnotherWorkerHasLockedIsSkipped() {
        const Laravel app("", m_driver);
        app.dispatch(numberedJobs(3, ""));
        const auto other = app.workspace();
        other->transaction([&] {
            other->requireJobs().find(1);
            app.work();
        });
        COMPARE_TEXT(app.runs(), "j2 j3");
    }

    void twoOfOursAndTwoStockWorkersShareAQueue() {
        constexpr int count = 3000;
        const Laravel app("", m_driver);
        std::vector<std::unique_ptr<Process>> workers;
        for (int pair = 0; pair < 2; ++pair) {
            workers.push_back(
                std::make_unique<Process>(programPath(), app.command({"work", "--json", "--concurrency=2"})));
            workers.push_back(app.start({"queue:work", "--sleep=0", "--quiet"}));
        }
        QTest::qWait(1000);
        app.dispatch(numberedJobs(count, R"("sleep:1")"));
        QTRY_COMPARE_WITH_TIMEOUT(app.query("SELECT count(*) FROM jobs"), "0", 120000);
        std::size_t byOurs = 0;
        for (const auto& worker : workers) {
            worker->signal(SIGTERM);
            byOurs += worker->finish().rows().size();
        }
        QVERIFY(byOurs > 0 && byOurs < count);
        verifyEachRanOnce(app, count);
    }

    void workersOutliveRestartsOfTheServer() {
        constexpr int count = 20000;
        const Laravel app("DB_QUEUE_RETRY_AFTER=20", m_driver);
        app.dispatch(numberedJobs(count, ""));
        Process first(programPath(), app.command({"work", "--concurrency=2"}));
        Process second(programPath(), app.command({"work"}));
        QTRY_VERIFY_WITH_TIMEOUT(contains(first.errorsSoFar(), "Working") && contains(second.errorsSoFar(), "Working"),
                                 30000);
        for (const std::size_t progress : {1000U, 30000U}) {
            QVERIFY(QTest::qWaitFor([&] { return readFile(app.file("runs.log")).size() > progress; }, 60000));
            Server::of(m_driver).stop();
            Server::of(m_driver).start();
        }
        QTRY_COMPARE_WITH_TIMEOUT(app.query("SELECT count(*) FROM jobs"), "0", 120000);
        VERIFY_CONTAINS(first.errorsSoFar(), "keeps trying");
        verifyEachRanOnce(app, count);
    }
};

const bool serverSuite = registerSuite<ServerTest>();

} // namespace qs::test

#include "server_test.moc"
