#include "monitor/snapshot.h"
#include "php/json.h"
#include "project/broker_config.h"
#include "support/brokers.h"
#include "support/laravel.h"
#include "support/suite.h"

#include <csignal>

namespace qs::test {

/// Real Laravel on one side of each broker, and Queuescope on the other.
class BrokerProjectTest : public QObject {
    Q_OBJECT

    static Finished run(const Laravel& app, Words arguments) { return queuescope(app.command(std::move(arguments))); }
    static std::string counts(const Laravel& app) { return countsOf(openSource(app.project())); }

    static void roundTrip(const Laravel& app) {
        app.dispatchInPhp({scripted("a"), scripted("bad", R"("throw", "throw")", R"("tries": 2)"),
                           scripted("late", "", R"("delay": 600)"),
                           cat(R"({"chain": [)", scripted("c1"), ',', scripted("c2"), "]}")});
        QCOMPARE(run(app, {"jobs", "--json", "--filter", "arg.label:bad"}).rows().size(), 1U);
        COMPARE_TEXT(counts(app), "3 1 0 0 0");
        QCOMPARE(app.workThroughPhp().status, 0);
        COMPARE_TEXT(counts(app), "0 1 0 0 1");
        VERIFY_CONTAINS(app.artisan({"queue:failed"}), "ScriptedJob");
        QCOMPARE(run(app, {"retry", "--all", "--yes"}).status, 0);
        QCOMPARE(queuescope(app.command({"dispatch"}), scripted("ours")).status, 0);
        app.workInPhp();
        std::vector<std::string> runs = split(app.runs(), ' ');
        std::ranges::sort(runs);
        COMPARE_TEXT(cat(join(runs, " "), ' ', counts(app)), "a bad bad bad c1 c2 ours 0 1 0 0 0");
    }

    static bool hasInPhp(const std::string& test) {
        return Process(phpBinary(), {"-r", cat("require 'vendor/autoload.php'; exit(", test, " ? 0 : 1);")},
                       sourceFile("tests/laravel"))
                   .finish()
                   .status == 0;
    }

private Q_SLOTS:
    void init() {
        const bool wantsBeanstalk = contains(QTest::currentTestFunction(), "Beanstalkd");
        if (qEnvironmentVariableIsSet("LARAVEL_APP") &&
            !hasInPhp(wantsBeanstalk ? "class_exists('Pheanstalk\\Pheanstalk')" : "class_exists('Redis')")) {
            QSKIP("That PHP has no client for this back end.");
        }
    }

    void readsRedisSettingsInAllTheirShapes() {
        const auto describe = [](std::string_view json) {
            const redis::Place place = redisPlaceOf(php::decodeJson(json), "default", "/app");
            const redis::Address& address = place.address;
            return cat(address.text(), ' ', place.prefix, ' ', address.user, ':', address.password, ' ',
                       address.nodes.size(), address.nodes[0].tls.authority);
        };
        COMPARE_TEXT(describe(R"({"options": {"prefix": "a"}, "default": {"host": "h"}})"), "redis://h:6379/0 a : 1");
        COMPARE_TEXT(
            describe(
                R"({"options": {"prefix": "a"}, "default": {"prefix": "", "url": "tls://u:p%40@h:1/2", "database": "0"}})"),
            "rediss://h:1/2  u:p@ 1");
        COMPARE_TEXT(
            describe(
                R"({"default": {"host": "tls://h", "password": ["u", "p"], "context": {"stream": {"cafile": "ca"}}}})"),
            "rediss://h:6379/0  u:p 1/app/ca");
        COMPARE_TEXT(describe(R"({"default": {"host": "/run/r.sock", "port": 0}})"), "redis://(/run/r.sock)/0  : 1");
        COMPARE_TEXT(
            describe(
                R"({"clusters": {"options": {"prefix": "c", "parameters": {"password": "p"}}, "default": [{"host": "a"}, "redis://b:2"]}})"),
            "redis://a:6379/0 c :p 2");
        VERIFY_CONTAINS(errorOf([&] { describe(R"({"default": {"0": "tcp://s:26379"}})"); }), "Sentinel");
    }

    void redisJobsPassBetweenLaravelAndQueuescope() {
        const RedisServer server;
        const Laravel app(server.settings() + "QUEUE_CONNECTION=redis\nCACHE_STORE=redis\nDB_CONNECTION=sqlite\n");
        roundTrip(app);
        COMPARE_TEXT(server.cli({"KEYS", "*"}), "app-queues:default:delayed");
        VERIFY_CONTAINS(queuescope({"status", app.file(""), "--no-php", "--json"}).out, R"("delayed":1)");
    }

    void jobsOfBeanstalkdPassBetweenLaravelAndQueuescope() {
        const BeanstalkServer server;
        roundTrip(Laravel(server.settings() + "QUEUE_CONNECTION=beanstalkd\n"));
    }

    void phpRunsSqsJobsAndNamesTheirGroups() {
        if (!Moto::isInstalled()) {
            QSKIP(Moto::absence);
        }
        const Moto server;
        server.createQueue("default");
        server.createQueue("q.fifo", R"("FifoQueue": "true")");
        const Laravel app(server.settings() + "QUEUE_CONNECTION=sqs\n");
        const std::string grouped = scripted("g", R"("throw")", R"("queue": "q.fifo")", "GroupedJob");
        COMPARE_TEXT(queuescope(app.command({"dispatch"}), cat('[', grouped, ',', grouped, ']')).err, "");
        app.artisan({"work:overflow", app.file("pointer.json")});
        server.call("SendMessage",
                    php::encodeJson(php::Value::array()
                                        .add("QueueUrl", php::Value::string(server.prefix() + "/default"))
                                        .add("MessageBody", php::Value::string(readFile(app.file("pointer.json"))))));
        app.workThroughPhp({"--queue=q.fifo,default"});
        COMPARE_TEXT(cat(app.runs(), ' ', app.query("SELECT queue FROM failed_jobs"), ' ',
                         app.query("SELECT count(*) FROM cache")),
                     cat("g overflow ", server.prefix(), "/q.fifo 0"));
        QCOMPARE(run(app, {"retry", "1"}).status, 0);
        const php::Value labels =
            run(app, {"sample-queue", "q.fifo", "--yes", "--json", "--limit=1"}).rows().at(0)["labels"];
        COMPARE_TEXT(cat(labels["Message group"].text, ' ', labels["Deduplication id"].text.size()), "group-k 36");
    }

    void sharesAQueueWithQueueWorkAndSurvivesAKill() {
        const RedisServer server;
        const Laravel app(server.settings() + "QUEUE_CONNECTION=redis\n");
        std::vector<std::string> work(20, scripted("quick"));
        work.push_back(scripted("slow", R"("sleep:60000")"));
        for (int number = 0; number < 1500; ++number) {
            work.push_back(scripted(cat('j', number)));
        }
        app.dispatchInPhp(work);
        Process killed(programPath(), app.command({"work"}));
        QTRY_VERIFY_WITH_TIMEOUT(contains(app.runs(), "slow"), 60000);
        killed.signal(SIGKILL);
        killed.finish();
        const auto stock = app.start({"queue:work", "--stop-when-empty", "--sleep=0"});
        QCOMPARE(app.workThroughPhp().status, 0);
        stock->finish();
        const std::vector<std::string> runs = split(app.runs(), ' ');
        COMPARE_TEXT(cat(runs.size(), ' ', std::set(runs.begin(), runs.end()).size(), ' ', counts(app)),
                     "1521 1502 0 0 1 0 0");
    }

    void aDatabaseQueueHasItsLocksAndSignalsInRedisOrInFiles() {
        const RedisServer server;
        for (const char* store : {"redis", "file"}) {
            const Laravel app(cat(server.settings(), "CACHE_STORE=", store));
            const std::string unique = scripted("u", "", "", "UniqueJob");
            app.dispatchInPhp({unique});
            app.artisan({"queue:restart"});
            const auto workspace = openSource(app.project()).open(Access::Write);
            const std::string key = run(app, {"locks", "--json"}).rows().at(0)["key"].text;
            QVERIFY(readWorkerSignals(*workspace, {}).restart.starts_with("i:"));
            workspace->requireLocks().release(key, std::nullopt);
            app.dispatchInPhp({unique});
            workspace->requireLocks().release(key, std::nullopt);
            QVERIFY(workspace->requireLocks().acquire({key, "us", systemTime() + 600}, systemTime()));
            app.dispatchInPhp({unique});
            COMPARE_TEXT(app.query("SELECT count(*) FROM jobs"), "2");

            const auto stock = app.start({"queue:work", "--sleep=0.1"});
            QTRY_VERIFY_WITH_TIMEOUT(app.runs() == "u u", 60000);
            workspace->cache()->put(cacheKey(workspace->settings(), "illuminate:queue:restart"),
                                    {"i:5;", systemTime() + longestSpan});
            QCOMPARE(stock->finish().status, 0);
        }
    }

    void severalConnectionsShowTogetherWithBeanstalkd() {
        RedisServer redis;
        const BeanstalkServer beanstalk;
        const Laravel app(cat(redis.settings(), beanstalk.settings(), "CACHE_STORE=redis\n"));
        const auto onEach = [&](Words artisan) {
            for (const char* connection : {"database", "redis", "beanstalkd"}) {
                writeFile(app.file("work.json"), cat('[', scripted(connection, R"("throw")"), ']'));
                Words words{cat("QUEUE_CONNECTION=", connection), phpBinary(), "artisan"};
                words.insert(words.end(), artisan.begin(), artisan.end());
                Process("env", words, app.file("")).finish();
            }
        };
        const auto queuesOf = [&](const Words& command) {
            std::multiset<std::string> names;
            std::ranges::for_each(run(app, command).rows(),
                                  [&](const php::Value& row) { names.insert(row["queue"].text); });
            return join({names.begin(), names.end()}, " ");
        };
        onEach({"work:dispatch", app.file("work.json")});
        COMPARE_TEXT(queuesOf({"jobs", "--json"}), "beanstalkd:default default redis:default");
        COMPARE_TEXT(queuesOf({"jobs", "--json", "--connection=redis,database"}), "database:default default");
        const php::Value job = run(app, {"jobs", "--json", "--filter=queue:redis:default"}).rows().at(0);
        VERIFY_CONTAINS(run(app, {"show", "job", cat(job["id"].number), "--json"}).out, job["uuid"].text);

        onEach({"queue:work", "--stop-when-empty", "--sleep=0"});
        QCOMPARE(SnapshotTaker().take(*openSource(app.project()).open(Access::Read)).queues.at("redis:default").failed,
                 1);
        // An undo that sees fewer connections puts a failure back as it was recorded, and no job in the wrong one.
        run(app, {"delete", "failed", "--all", "--yes"});
        run(app, {"undo", "--yes", "--connection=database"});
        COMPARE_TEXT(app.query("SELECT queue FROM failed_jobs"), "default default default");
        QCOMPARE(run(app, {"retry", "--all", "--yes"}).status, 0);
        COMPARE_TEXT(queuesOf({"jobs", "--json"}), "beanstalkd:default default redis:default");
        QCOMPARE(run(app, {"delete", "job", "--all", "--yes"}).status, 0);
        COMPARE_TEXT(counts(app), "0 0 0 0 0");
        VERIFY_CONTAINS(run(app, {"undo", "--yes", "--connection=database"}).err, "is not open");
        run(app, {"undo", "--yes"});
        COMPARE_TEXT(queuesOf({"jobs", "--json"}), "beanstalkd:default default redis:default");

        redis.stop();
        const ResolvedSource source = openSource(app.project());
        VERIFY_CONTAINS(join(source.notices, " "), "\"redis\" is not shown");
        QVERIFY(!source.settings.unseenJobs.empty() && !source.settings.reachesCache());
    }

    void theActionsAndTheirUndoWorkOnRedisAndBeanstalkd() {
        const RedisServer redis;
        const BeanstalkServer beanstalk;
        for (const std::string connection : {"redis", "beanstalkd"}) {
            const Laravel app(
                cat(redis.settings(), beanstalk.settings(), "CACHE_STORE=redis\nQUEUE_CONNECTION=", connection));
            app.dispatchInPhp({scripted("u", "", "", "UniqueJob"), scripted("late", "", R"("delay": 600)"),
                               cat(R"({"batch": [)", scripted("b"), "]}")});
            const auto after = [&](const Words& command) {
                const Finished result = run(app, command);
                return cat(result.status, ": ", counts(app), ", ",
                           redis.cli({"KEYS", "*unique*"}).empty() ? "free" : "locked", ", ",
                           app.query("SELECT pending_jobs FROM job_batches"));
            };
            COMPARE_TEXT(run(app, {"doctor", "--json"}).out, "");
            COMPARE_TEXT(after({"delete", "job", "--all", "--yes"}), "0: 0 0 0 0 0, free, 0");
            COMPARE_TEXT(after({"undo", "--yes"}), "0: 2 1 0 0 0, locked, 1");
            COMPARE_TEXT(after({"run-now", "--filter=state:delayed", "--yes"}), "0: 3 0 0 0 0, locked, 1");
            app.workInPhp();
            COMPARE_TEXT(after({"status"}), "0: 0 0 0 0 0, free, 0");
        }
    }

    void keepsHorizonsRecordsRight() {
        const RedisServer server;
        const Laravel app(server.settings() + "QUEUE_CONNECTION=redis\n");
        writeFile(app.file("config/horizon.php"),
                  "<?php return ['use' => 'default', 'prefix' => 'shop_horizon:', 'trim' => ['failed' => 500]];");
        const auto sets = [&] {
            std::string sizes;
            for (const char* set : {"recent", "pending", "completed", "failed"}) {
                sizes += server.cli({"ZCARD", cat("shop_horizon:", set, "_jobs")});
            }
            return sizes;
        };
        const std::string work = cat('[', scripted("a"), ',', scripted("b", R"("throw")"), ',',
                                     scripted("c", R"("throw")"), ',', scripted("d", "", R"("delay": 600)"), ']');
        queuescope(app.command({"dispatch"}), work);
        COMPARE_TEXT(sets(), "4400");
        app.workThroughPhp();
        COMPARE_TEXT(sets(), "4112");
        const php::Value failed = run(app, {"horizon", "failed", "--json", "--filter=arg.label:b"}).rows().at(0);
        const std::string record = "shop_horizon:" + failed["uuid"].text;
        COMPARE_TEXT(failed["exception"].text, "RuntimeException: b threw.");
        QVERIFY(parseInteger(server.cli({"TTL", record})) > 29'000);
        // With no table of failures, Horizon's stand in.
        QCOMPARE(queuescope({"failed", server.url(), "--json"}).rows().size(), 2U);

        QCOMPARE(run(app, {"retry", failed["uuid"].text}).status, 0);
        COMPARE_TEXT(cat(sets(), ' ', server.cli({"HGET", record, "status"})), "4211 pending");
        run(app, {"delete", "failed", "--all", "--yes"});
        run(app, {"delete", "job", failed["uuid"].text});
        COMPARE_TEXT(cat(sets(), ' ', server.cli({"EXISTS", record})), "3110 0");
        QCOMPARE(run(app, {"horizon", "completed", "--json"}).rows().size(), 1U);

        server.cli({"ZADD", "shop_horizon:supervisors", "1", "box:one", "2", "box:gone"});
        server.cli({"HSET", "shop_horizon:supervisor:box:one", "name", "box:one", "status", "running", "processes",
                    R"({"redis:default":3})"});
        const std::vector<php::Value> supervisors = run(app, {"horizon", "--json"}).rows();
        COMPARE_TEXT(cat(supervisors.size(), supervisors.at(0)["processes"]["redis:default"].number), "13");
    }
};

const bool brokerProjectSuite = registerSuite<BrokerProjectTest>();

} // namespace qs::test

#include "broker_project_test.moc"
