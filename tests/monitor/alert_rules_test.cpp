#include "monitor/alert_digest.h"
#include "monitor/alert_rules.h"
#include "support/brokers.h"
#include "support/suite.h"

namespace qs::test {

class AlertRulesTest : public QObject {
    Q_OBJECT

    static std::string titles(const std::vector<Alert>& alerts) {
        std::vector<std::string> all;
        std::ranges::transform(alerts, std::back_inserter(all),
                               [](const Alert& alert) { return cat(alert.title, ": ", alert.detail); });
        return join(all, " | ");
    }

    static CauseRule::Mark markOf(Workspace& workspace) { return CauseRule::Mark::of(SnapshotTaker().take(workspace)); }

    static void failAs(const Database& database, int count, std::string_view word) {
        const std::string last = database.query("SELECT coalesce(max(id), 0) FROM failed_jobs");
        database.addFailures(count);
        database.query(
            cat("UPDATE failed_jobs SET exception = replace(exception, 'Broken', '", word, "') WHERE id > ", last));
    }

private Q_SLOTS:
    void aWaitIsToldOnceUntilTheQueueHasCaughtUp() {
        WaitRule rule;
        const auto look = [&](Seconds mail) {
            return titles(rule.look({.at = 1000,
                                     .queues = {{"mail", {.ready = 7, .waitingSince = 1000 - mail}},
                                                {"old", {.ready = 1, .waitingSince = 0}}}},
                                    300));
        };
        COMPARE_TEXT(look(10), "");
        COMPARE_TEXT(look(300), "");
        COMPARE_TEXT(look(301), "A job has waited 5 min 1 s on mail: 7 jobs are due, and 0 running.");
        for (const Seconds wait : {900, 290, 310, 150}) {
            COMPARE_TEXT(look(wait), "");
        }
        VERIFY_CONTAINS(look(360), "6 min on mail");
    }

    void aCauseIsNewUnlessItWasSeenInTheLastHour() {
        UnixTime now = 1'800'000'000;
        Database database;
        database.clock = [&] { return now; };
        failAs(database, 1, "Yesterday");
        now += 86'400;
        failAs(database, 3, "Known");
        const auto workspace = database.source().open(Access::Read);
        CauseRule rule(markOf(*workspace));
        const auto look = [&] { return titles(rule.look(*workspace, markOf(*workspace))); };
        failAs(database, 2, "Known");
        COMPARE_TEXT(look(), "");
        failAs(database, 1, "Yesterday");
        failAs(database, 450, "Flood");
        COMPARE_TEXT(look(), "ScriptedJob fails for a new cause: RuntimeException: Yesterday N | ScriptedJob fails for "
                             "a new cause: RuntimeException: Flood N");
        // Rows that were read are not read again, and deleting some is no news.
        database.query("UPDATE failed_jobs SET exception = replace(exception, 'Flood', 'Rewritten')");
        database.query("DELETE FROM failed_jobs WHERE id < 4");
        failAs(database, 1, "Flood");
        COMPARE_TEXT(look(), "");
        now += 3601;
        failAs(database, 1, "Flood");
        VERIFY_CONTAINS(look(), "Flood N");
    }

    void aFailureThatIsCommittedLateIsStillRead() {
        const Database database;
        failAs(database, 1, "Known");
        const auto workspace = database.source().open(Access::Read);
        CauseRule rule(markOf(*workspace));
        COMPARE_TEXT(titles(rule.look(*workspace, {.lastId = 2, .count = 1})), "");
        failAs(database, 1, "Late");
        VERIFY_CONTAINS(titles(rule.look(*workspace, markOf(*workspace))), "Late N");
    }

    void horizonsFailuresHaveCausesToo() {
        const RedisServer server;
        int failures = 0;
        const auto fail = [&](std::string_view message) {
            const std::string uuid = cat("uuid-", ++failures);
            server.cli({"HSET", "app_horizon:" + uuid, "id", uuid, "connection", "redis", "queue", "default", "status",
                        "failed", "failed_at", cat(systemTime()), "payload",
                        cat(R"({"uuid":")", uuid, R"(","displayName":"App\\Ship","job":"App\\Ship@go","data":[]})"),
                        "exception", cat("LogicException: ", message, " in /app/Ship.php:3")});
            server.cli({"ZADD", "app_horizon:failed_jobs", cat(-systemTime() - failures), uuid});
            server.cli({"ZADD", "app_horizon:recent_jobs", cat(-systemTime() - failures), uuid});
        };
        fail("Known");
        const auto workspace = openSource({.location = server.url()}).open(Access::Read);
        CauseRule rule(markOf(*workspace));
        fail("Fresh");
        fail("Known");
        COMPARE_TEXT(titles(rule.look(*workspace, markOf(*workspace))),
                     "Ship fails for a new cause: LogicException: Fresh");
    }

    void aBatchIsToldOnceHoweverItEnds() {
        const Database database;
        database.dispatch({cat(R"({"name": "Good", "batch": [)", scripted("a"), ',', scripted("b"), "]}"),
                           cat(R"({"name": "Strict", "batch": [)", scripted("c", R"("throw")"), "]}"),
                           cat(R"({"name": "Lenient", "allowFailures": true, "batch": [)", scripted("d"), ',',
                               scripted("e", R"("throw")"), "]}"),
                           cat(R"({"name": "Later", "queue": "other", "batch": [)", scripted("f"), "]}")});
        const auto workspace = database.source().open(Access::Read);
        const Diagnosis before = diagnose(*workspace, Diagnosis::Scope::Batches);
        BatchRule rule;
        COMPARE_TEXT(titles(rule.follow(*workspace, before)), "");
        database.work({.queues = {"default"}});
        const std::vector<Alert> ended = rule.look(*workspace);
        QCOMPARE(ended.size(), 3U);
        VERIFY_CONTAINS(titles(ended), "The batch \"Good\" has finished: 2 of 2 jobs done.");
        VERIFY_CONTAINS(titles(ended), "The batch \"Strict\" was cancelled: 0 of 1 job done, 1 failed.");
        VERIFY_CONTAINS(titles(ended), "The batch \"Lenient\" has ended with failures: 1 of 2 jobs done, 1 failed.");
        COMPARE_TEXT(titles(rule.follow(*workspace, before)), "");
        COMPARE_TEXT(titles(rule.look(*workspace)), "");
        database.work({.queues = {"other"}});
        COMPARE_TEXT(titles(rule.follow(*workspace, diagnose(*workspace, Diagnosis::Scope::Batches))),
                     "The batch \"Later\" has finished: 1 of 1 job done.");
    }

    void aRepairedBatchIsNotCalledDone() {
        const Database database;
        database.dispatch({cat(R"({"name": "Short", "batch": [)", scripted("a"), "]}")});
        database.query("DELETE FROM jobs");
        const auto workspace = database.source().open(Access::Read);
        BatchRule rule;
        COMPARE_TEXT(titles(rule.follow(*workspace, diagnose(*workspace, Diagnosis::Scope::Batches))), "");
        QCOMPARE(queuescope({"batch", database.path(), "repair", "--all", "--yes"}).status, 0);
        VERIFY_CONTAINS(titles(rule.look(*workspace)), "has finished: It was missing jobs");
    }

    void aProblemThatComesAndGoesIsToldOnce() {
        ProblemRule rule;
        using Findings = std::vector<std::pair<std::string_view, std::string>>;
        const auto look = [&](UnixTime now, const Findings& findings) {
            Problems problems;
            for (const auto& finding : findings) {
                problems.add(finding.first, [&] { return Finding{finding.second, finding.second}; });
            }
            return titles(rule.look({.problems = problems.take()}, now));
        };
        COMPARE_TEXT(look(0, {{"no-worker", "mail"}, {"crash-loop", "1"}}), "");
        COMPARE_TEXT(look(5000, {{"no-worker", "mail"}, {"no-worker", "slow"}, {"crash-loop", "2"}}),
                     "No worker is taking jobs: slow");
        COMPARE_TEXT(look(5010, {}), "");
        COMPARE_TEXT(look(5020, {{"no-worker", "slow"}}), "");
        COMPARE_TEXT(look(5700, {{"no-worker", "slow"}, {"crash-loop", "3"}}), "A job keeps killing its worker: 3");
    }

    void aStormIsOneNoticeThatGrows() {
        using namespace std::chrono_literals;
        const auto start = Steady::now();
        AlertDigest digest;
        digest.add({AlertKind::Batch, "b", "Batch\x1b done", "All of it"}, start);
        QVERIFY(!digest.take(start + 1s));
        const Notice first = digest.take(start + 2s).value();
        COMPARE_TEXT(cat(first.title, '/', first.body, '/', int{first.replaces}), "Batch␛ done/All of it/0");
        for (int number = 1; number <= 1000; ++number) {
            digest.add({AlertKind::Cause, cat(number), "Fails", cat("Cause\n", number)}, start + 3s);
        }
        digest.add({AlertKind::Problem, "p", "No worker", "mail"}, start + 4s);
        QVERIFY(!digest.take(start + 31s));
        const Notice second = digest.take(start + 32s).value();
        COMPARE_TEXT(second.title, "1 new problem, 1,000 new failure causes, 1 batch ended");
        COMPARE_TEXT(second.body, "No worker\nCause 1000\nCause 999\nCause 998\nand 998 more");
        QVERIFY(second.replaces && second.lead.subject == "p");
        QVERIFY(!digest.take(start + 5min));
        digest.add({AlertKind::Wait, "mail", "Slow", ""}, start + 6min);
        const Notice third = digest.take(start + 7min).value();
        QVERIFY(!third.replaces && third.title == "Slow");
    }

    void noAlertIsLostOrToldTwiceAndNoticesKeepTheirDistance() {
        Dice dice(5);
        AlertDigest digest;
        Steady::time_point now = Steady::now();
        Steady::time_point lastNoticeAt = now - AlertDigest::betweenNotices;
        std::int64_t raised = 0;
        std::int64_t told = 0;
        std::int64_t inLastNotice = 0;
        for (int step = 0; step < 5000; ++step) {
            now += std::chrono::seconds(dice.oneIn(100) ? 400 : dice.below(5));
            for (int count = step < 4900 && dice.oneIn(6) ? dice.below(9) : 0; count > 0; --count, ++raised) {
                digest.add({static_cast<AlertKind>(dice.below(4)), "s", "t", "d"}, now);
            }
            if (dice.oneIn(50)) {
                digest.acknowledge();
            }
            if (const auto notice = digest.take(now)) {
                QVERIFY(now - std::exchange(lastNoticeAt, now) >= AlertDigest::betweenNotices);
                told += notice->alerts - (notice->replaces ? inLastNotice : 0);
                inLastNotice = notice->alerts;
            }
        }
        QVERIFY(raised > 1000);
        QCOMPARE(told, raised);
    }
};

const bool alertRulesSuite = registerSuite<AlertRulesTest>();

} // namespace qs::test

#include "alert_rules_test.moc"
