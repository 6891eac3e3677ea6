#include "monitor/snapshot.h"
#include "php/json.h"
#include "stores/redis/client.h"
#include "stores/redis/payload_text.h"
#include "support/brokers.h"
#include "support/suite.h"

namespace qs::test {

class RedisTest : public QObject {
    Q_OBJECT

    static std::string numbered(int number) {
        return cat(R"({"uuid":"u)", number, R"(","job":"A@b","data":[],"attempts":0})");
    }

    static void fill(const RedisServer& server, int count) {
        server.cli({"EVAL", R"(for n = 1, tonumber(ARGV[1]) do
                redis.call('rpush', KEYS[1], '{"uuid":"u' .. n .. '","job":"A@b","data":[],"attempts":0}')
                redis.call('rpush', KEYS[1] .. ':notify', 1)
            end)",
                    "1", "app-queues:default", cat(count)});
    }

    static php::Value randomJson(Dice& dice, int depth) {
        const auto text = [&] {
            return std::string(dice.pick({"uuid", "attempts", "a\\", "\"", "},\"uuid\":\"", "é:[", ""}));
        };
        if (depth > 0 && dice.oneIn(2)) {
            php::Value map = php::Value::array();
            for (int left = dice.below(5); left > 0; --left) {
                map.set(text() + (dice.oneIn(2) ? "" : "x"), randomJson(dice, depth - 1));
            }
            return map;
        }
        return dice.oneIn(2) ? php::Value::string(text()) : php::Value::integer(dice.below(9));
    }

private Q_SLOTS:
    void settingAFieldChangesNothingElse() {
        Dice dice(7);
        for (int round = 0; round < 2000; ++round) {
            php::Value envelope =
                php::Value::array().add("data", randomJson(dice, 3)).add("uuid", php::Value::string("it"));
            envelope.add(dice.pick({"attempts", "other"}), randomJson(dice, 1)).add("last", randomJson(dice, 2));
            const std::string before = php::encodeJson(envelope);
            const std::string after = redis::withField(before, "attempts", "12");
            COMPARE_TEXT(after, php::encodeJson(envelope.set("attempts", php::Value::integer(12))));
            COMPARE_TEXT(cat(redis::readStamps(after).name, redis::readStamps(after).attempts), "it12");
            QVERIFY(redis::idOfPayload(before.substr(0, static_cast<std::size_t>(dice.below(80)))) > 0);
        }
    }

    void findsQueuesAndTheirPrefix() {
        const RedisServer server;
        const SourceRequest bare{.location = cat("redis://127.0.0.1:", server.port())};
        VERIFY_CONTAINS(openSource(bare).notices.at(0), "?prefix=");
        server.cli({"RPUSH", "sh[o]p*queues:a:b", numbered(1)});
        server.cli({"RPUSH", "sh[o]p*queues:gone:notify", "1"});
        server.cli({"SET", "sh[o]p*queues:text", "1"});
        server.cli({"ZADD", "sh[o]p*queues:{x}:delayed", "1000", numbered(2), "1001", numbered(3)});
        server.cli({"ZADD", "sh[o]p*queues:{x}:reserved", "1000", numbered(4), "1001", numbered(5)});
        const Snapshot snapshot = SnapshotTaker().take(*openSource(bare, [] { return 1000; }).open(Access::Read));
        const QueueCounts& tagged = snapshot.queues.at("{x}");
        COMPARE_TEXT(cat(snapshot.queues.size(), snapshot.queues.at("a:b").ready, tagged.ready, tagged.delayed,
                         tagged.reserved, tagged.expired),
                     "211111");

        server.cli({"RPUSH", "blog_queues:default", numbered(6)});
        VERIFY_CONTAINS(errorOf([&] { openSource(bare); }), R"("blog_", "sh[o]p*")");
        server.cli({"FLUSHALL"});
        VERIFY_CONTAINS(openSource(bare).location, "?prefix=sh[o]p*");
    }

    void watchingSendsNoCommandThatWritesOrBlocks() {
        const RedisServer server;
        fill(server, 50);
        server.cli({"ACL", "SETUSER", "reader", "on", ">pw", "~*", "+@read", "+select", "-keys"});
        const Source source = openSource({.location = cat("redis://reader:pw@127.0.0.1:", server.port())});
        COMPARE_TEXT(countsOf(source), "50 0 0 0 0");
        QCOMPARE(allRows(*source.open(Access::Read)->jobs()).size(), 50U);
        VERIFY_CONTAINS(errorOf([&] { source.open(Access::Write)->jobs()->push({"default", numbered(0)}); }), "ACL");
    }

    void aScanMissesNoJobWhileWorkersPop() {
        const RedisServer server;
        fill(server, 6000);
        const BrokerDatabase app(server.url());
        const auto workspace = app.workspace();
        std::multiset<JobId> seen;
        workspace->jobs()->scan({}, [&](const std::vector<Job>& rows) {
            std::ranges::transform(rows, std::inserter(seen, seen.end()), &Job::id);
            server.cli({"LPOP", "app-queues:default", "150"});
            return true;
        });
        const std::vector<Job> left = allRows(*workspace->jobs());
        QVERIFY(left.size() > 1000 &&
                std::ranges::all_of(left, [&](const Job& row) { return seen.count(row.id) == 1; }));
    }

    void deletesAnywhereInALongListWithoutWalkingIt() {
        const RedisServer server;
        fill(server, 30'000);
        const BrokerDatabase app(server.url());
        const auto workspace = app.workspace();
        JobStore& jobs = *workspace->jobs();
        const std::vector<Job> all = allRows(jobs);
        std::vector<JobId> ids;
        for (const std::size_t index : {100, 700, 9000, 15'000, 15'001, 17'000, 25'000, 29'998, 29'999}) {
            ids.push_back(all.at(index).id);
        }
        const std::vector<Job> doomed = jobs.findAll(ids);
        server.cli({"LPOP", "app-queues:default", "500"});
        const Misses misses = jobs.removeAll(doomed);
        QVERIFY(misses == Misses({{0, std::string(goneReason)}}));

        std::set<JobId> expected;
        std::ranges::transform(std::span(all).subspan(500), std::inserter(expected, expected.end()), &Job::id);
        std::ranges::for_each(ids, [&](JobId id) { expected.erase(id); });
        const std::vector<Job> left = allRows(jobs);
        QVERIFY(left.size() == expected.size() &&
                std::ranges::all_of(left, [&](const Job& row) { return expected.contains(row.id); }));
        COMPARE_TEXT(server.cli({"LLEN", "app-queues:default:notify"}), "29992");
        // Those near an end were taken out in place.
        VERIFY_CONTAINS(server.cli({"INFO", "commandstats"}), "cmdstat_lset:calls=3,");
    }

    void aJobThatAWorkerTookIsNotDeleted() {
        const RedisServer server;
        fill(server, 1);
        const BrokerDatabase app(server.url());
        const auto workspace = app.workspace();
        const std::vector<Job> read = allRows(*workspace->jobs());
        server.cli({"LPOP", "app-queues:default"});
        server.cli({"ZADD", "app-queues:default:reserved", cat(systemTime() + 90),
                    redis::withField(numbered(1), "attempts", "1")});
        VERIFY_CONTAINS(workspace->jobs()->removeAll(read).at(0), "A worker has taken it");
        COMPARE_TEXT(server.cli({"ZCARD", "app-queues:default:reserved"}), "1");
    }

    void aStoppedWorkerHandsItsClaimsBackInOrder() {
        const RedisServer server;
        const BrokerDatabase app(server.url());
        std::vector<std::string> work(30, scripted("quick"));
        work.insert(work.end(), {scripted("slow", R"("sleep:60000")"), scripted("x"), scripted("y"), scripted("z")});
        app.dispatch(work);
        const std::string waiting = server.cli({"LRANGE", "app-queues:default", "-3", "-1"});
        {
            Engine engine(app.source(), makeNativeRunner(app.handlers(), {}), {});
            QTRY_VERIFY(contains(app.runs(), "slow"));
        }
        COMPARE_TEXT(server.cli({"LRANGE", "app-queues:default", "0", "-1"}), waiting);
        COMPARE_TEXT(server.cli({"LLEN", "app-queues:default:notify"}), "3");
    }

    void twoCopiesOfAJobBothRun() {
        const RedisServer server;
        const BrokerDatabase app(server.url());
        app.dispatch({scripted("a")});
        server.cli({"RPUSH", "app-queues:default", "not json", server.cli({"LINDEX", "app-queues:default", "0"})});
        app.work({.concurrency = 2});
        COMPARE_TEXT(cat(app.runs(), ' ', server.cli({"LRANGE", "app-queues:default", "0", "-1"})), "a a not json");
    }

    void aClusterIsScannedWholeAndFollowedWhenASlotMoves() {
        const auto nodes = RedisServer::startCluster();
        const BrokerDatabase app(nodes.front()->url(), true);
        const auto workspace = app.workspace();
        for (const char* key : {"app-queues:{default}", "a{}{b}", "é"}) {
            COMPARE_TEXT(redis::slotOf(key), nodes.front()->cli({"CLUSTER", "KEYSLOT", key}));
        }
        const std::string slot = cat(redis::slotOf("a"));
        for (const auto& node : {nodes[0].get(), nodes[1].get(), nodes[2].get()}) {
            node->cli({"CLUSTER", "SETSLOT", slot, "NODE", nodes[0]->cli({"CLUSTER", "MYID"})});
        }
        nodes[0]->cli({"CLUSTER", "BUMPEPOCH"});
        int number = 0;
        for (const char* queue : {"a", "b", "c", "d"}) {
            workspace->jobs()->push({queue, numbered(++number)});
        }
        COMPARE_TEXT(nodes[0]->cli({"LLEN", "app-queues:{a}"}), "1");
        const std::vector<Job> rows = allRows(*workspace->jobs());
        QCOMPARE(rows.size(), 4U);
        const Placement across{rows.data(), "b", 0};
        VERIFY_CONTAINS(workspace->jobs()->place({&across, 1}).at(0), "same hash tag");
    }

    void tlsIsVerifiedAndNoMessageHasThePassword() {
        const RedisServer server(RedisServer::Kind::Tls);
        const std::string trusted = server.url();
        VERIFY_CONTAINS(errorOf([&] { openSource({.location = trusted.substr(0, trusted.find("&sslrootcert"))}); }),
                        "self-signed");
        VERIFY_CONTAINS(errorOf([&] { openSource({.location = trusted + "&peer_name=other.example"}); }), "mismatch");
        const std::string refused = errorOf(
            [&] { openSource({.location = toQString(trusted).replace(u"word"_qs, u"wrong"_qs).toStdString()}); });
        QVERIFY(contains(refused, "password was refused") && !contains(refused, "wrong"));
        QVERIFY(!contains(queuescope({"settings", trusted}).out, "word"));
    }
};

const bool redisSuite = registerSuite<RedisTest>();

} // namespace qs::test

#include "redis_test.moc"
