#include "base/words.h"
#include "monitor/trend.h"
#include "payload/outgoing.h"
#include "php/json.h"
#include "queue/attempt_rules.h"
#include "queue/exception.h"
#include "queue/job_class.h"
#include "queue/lock.h"
#include "queue/lock_links.h"
#include "support/suite.h"

namespace qs::test {

class RulesTest : public QObject {
    Q_OBJECT

    static AttemptRules rules(std::string_view fields, std::int64_t attempts, const JobOptions& declared = {}) {
        return {readEnvelope(cat(R"({"job": "A@b", )", fields, '}')), attempts, declared, stockWorkerOptions()};
    }

private Q_SLOTS:
    void statesChangeOnTheSecond() {
        const Moment moment{.now = 1000, .retryAfter = 90};
        QCOMPARE(moment.stateOf({}, 1000), JobState::Ready);
        QCOMPARE(moment.stateOf({}, 1001), JobState::Delayed);
        QCOMPARE(moment.stateOf(911, 0), JobState::Reserved);
        QCOMPARE(moment.stateOf(910, 5000), JobState::Expired);
    }

    void triesAreCheckedDifferentlyBeforeAndAfter() {
        QVERIFY(!rules(R"("maxTries": "3")", 3).isUsedUp(0) && rules(R"("maxTries": "3")", 3).isLast(0));
        QVERIFY(rules(R"("maxTries": 3)", 4).isUsedUp(0) && !rules(R"("maxTries": 3)", 2).isLast(0));
        QVERIFY(!rules(R"("maxTries": 0)", 900).isUsedUp(0) && !rules(R"("maxTries": 0)", 900).isLast(0));
        QVERIFY(rules(R"("maxTries": null)", 1).isLast(0) && !rules(R"("maxTries": null)", 1, {.tries = 2}).isLast(0));
    }

    void aDeadlineSwitchesTriesOff() {
        const AttemptRules late = rules(R"("maxTries": 1, "retryUntil": 500)", 9);
        QVERIFY(!late.isLast(499) && late.isLast(500) && !late.isUsedUp(500) && late.isUsedUp(501));
        QVERIFY(rules(R"("timeoutAt": 500)", 1).isUsedUp(501));
    }

    void backoffRepeatsItsLastStepAndFallsBackToTheDelay() {
        QCOMPARE(rules(R"("backoff": "1,5")", 1).backoff(), 1);
        QCOMPARE(rules(R"("backoff": "1,5")", 7).backoff(), 5);
        QCOMPARE(rules(R"("backoff": null, "delay": 30)", 1).backoff(), 30);
        QCOMPARE(rules(R"("backoff": "0", "delay": 30)", 1).backoff(), 0);
    }

    void aBatchEndsOnceWhateverTheOrderOfOutcomes() {
        Dice dice(4);
        for (int round = 0; round < 2000; ++round) {
            const bool allowFailures = dice.oneIn(2);
            Batch batch{.total = 1 + dice.below(8)};
            batch.pending = batch.total;
            std::multiset<std::string_view> fired;
            std::size_t failures = 0;
            for (int job = 0; job < batch.total; ++job) {
                const bool fails = dice.oneIn(4);
                failures += fails ? 1 : 0;
                const auto due =
                    fails ? batch.recordFailure(cat(job), allowFailures, 1) : batch.recordSuccess(cat(job), 1);
                fired.insert(due.begin(), due.end());
                QCOMPARE(batch.waitingJobs(), batch.total - job - 1);
            }
            QCOMPARE(fired.count("finally"), 1U);
            QCOMPARE(fired.count("then"), failures == 0 ? 1U : 0U);
            QCOMPARE(fired.count("catch"), failures == 0 ? 0U : 1U);
            QCOMPARE(batch.state(), failures == 0   ? BatchState::Finished
                                    : allowFailures ? BatchState::Failed
                                                    : BatchState::Cancelled);
        }
    }

    void anUnfinishedBatchNeverShowsAllDone() {
        const Batch batch{.total = 1000, .pending = 1};
        QCOMPARE(batch.progress(), 100);
        QCOMPARE(batch.shownProgress(), 99);
    }

    void lockKeysFollowTheVersion() {
        const auto key = [](LockKeyFormat format) {
            return uniqueLockKey({.cachePrefix = "p-", .lockKeyFormat = format},
                                 {"App\\Jobs\\Sync", "App\\Jobs\\Example"}, "7");
        };
        COMPARE_TEXT(key(LockKeyFormat::Joined), "p-laravel_unique_job:App\\Jobs\\Sync7");
        COMPARE_TEXT(key(LockKeyFormat::Separated), "p-laravel_unique_job:App\\Jobs\\Sync:7");
        COMPARE_TEXT(key(LockKeyFormat::Named), "p-laravel_unique_job:App\\Jobs\\Example:7");
        COMPARE_TEXT(key(LockKeyFormat::Hashed), "p-laravel_unique_job:ad1cdcc27f184e4308c170c2266e4910:7");
        VERIFY_CONTAINS(errorOf([] { uniqueLockKey({.cachePrefix = ""}, {"A", "A"}, ""); }), "--laravel");
        VERIFY_CONTAINS(errorOf([] { overlapLockKey({}, {"A", "A"}, "", ""); }), "--cache-prefix");
    }

    void lockKeysAreSplitIntoClassAndId() {
        const auto parts = [](std::string_view key) {
            const LockSubject subject = parseLockKey(key, {.cachePrefix = "p-"});
            return cat(nameOf(subject.kind), '|', subject.className, '|', subject.id);
        };
        COMPARE_TEXT(parts("p-laravel_unique_job:App\\Feed:new:books"), "unique|App\\Feed|new:books");
        COMPARE_TEXT(parts("p-laravel_unique_job:App\\V2\\Feed12"), "unique|App\\V2\\Feed|12");
        COMPARE_TEXT(parts("p-laravel-queue-overlap:App\\Feed:3"), "overlap|App\\Feed|3");
        COMPARE_TEXT(parts("p-laravel-queue-overlap:status:3"), "overlap||status:3");
        COMPARE_TEXT(parts("p-stock-sync"), "other||stock-sync");
    }

    void locksFindTheirJobsInEveryKeyFormat() {
        Dice dice(12);
        for (int round = 0; round < 200; ++round) {
            const Settings settings{.cachePrefix = "p-", .lockKeyFormat = static_cast<LockKeyFormat>(round % 4)};
            std::vector<Job> rows;
            std::vector<Lock> locks;
            std::vector<std::string> expected;
            for (JobId id = 1; id <= 8; ++id) {
                const bool unique = dice.oneIn(2);
                const std::string className = cat("App\\Feed", unique ? "" : "Sync", dice.pick({"", "Daily"}));
                const std::string key = cat(dice.pick({"new:", "", "k-"}), 1000 + id);
                const std::string name = dice.oneIn(2) ? className : cat("Refresh: ", className, ' ', key, '.');
                php::Value command = php::Value::object(className);
                command.add("noise", php::Value::integer(dice.below(9))).add("key", php::Value::string(key));
                php::Value envelope = php::decodeJson(writePayload({command}, {.uuid = randomUuid()}, {}));
                envelope.set("displayName", php::Value::string(name));
                rows.push_back({.id = id,
                                .payload = php::encodeJson(envelope),
                                .reservedAt = unique ? std::nullopt : std::optional(99)});
                locks.push_back({unique ? uniqueLockKey(settings, {className, name}, key)
                                        : overlapLockKey(settings, {className, name}, key, overlapKeyPrefix),
                                 "o", 500});
                expected.push_back(cat("job ", id, ' ', className, ' ', key));
            }
            locks.push_back({uniqueLockKey(settings, {"App\\Gone", "App\\Gone"}, "7"), "o", 500});
            expected.emplace_back("orphan App\\Gone 7");
            // The format is not always known to the reader.
            const Settings known = dice.oneIn(2) ? settings : Settings();
            LockLinker linker(known, locks);
            std::ranges::for_each(rows, [&](const Job& row) { linker.see({row, known, 100}); });
            for (std::size_t index = 0; const LinkedLock& linked : linker.finish("")) {
                COMPARE_TEXT(cat(linked.lock.key, " = ", linked.holderText(), ' ', linked.subject.className, ' ',
                                 linked.subject.id),
                             cat(linked.lock.key, " = ", expected.at(index)));
                ++index;
            }
        }
    }

    void exceptionsSurviveTheirStringForm() {
        Dice dice(5);
        for (int round = 0; round < 2000; ++round) {
            Exception written{"App\\Broke", "",
                              dice.pick({"/srv/app in use/Job.php", "C:\\app\\Job.php", "Queuescope"}),
                              dice.below(999)};
            for (int words = dice.below(5); words > 0; --words) {
                written.message += dice.pick({"no", ": ", " in ", "\n", "x.php:12", "Next ", "Stack trace:"});
            }
            const std::vector<Exception> read = parseExceptions(formatException(written));
            QCOMPARE(read.size(), 1U);
            COMPARE_TEXT(cat(read[0].className, '|', read[0].message, '|', read[0].file, '|', read[0].line),
                         cat(written.className, '|', written.message, '|', written.file, '|', written.line));
        }
        COMPARE_TEXT(parseExceptions("written by hand: twice").front().message, "written by hand: twice");
    }

    void tablesFollowEloquentsConvention() {
        std::vector<std::string> tables;
        for (const char* model : {"App\\OrderLine", "Category", "Address", "Status", "Person", "Day", "News"}) {
            tables.push_back(conventionalTable(model));
        }
        COMPARE_TEXT(join(tables, " "), "order_lines categories addresses statuses people days news");
    }

    void ratesAreInferredFromIdsAndDepth() {
        Trend trend;
        trend.add({.total = {.ready = 10}, .lastJobId = 100, .lastFailureId = 5}, 0);
        trend.add({.total = {.ready = 4}, .lastJobId = 120, .lastFailureId = 7}, 2);
        QCOMPARE(trend.latest()->jobsIn, 10.0);
        QCOMPARE(trend.latest()->jobsOut, 13.0);
        QCOMPARE(trend.latest()->failures, 1.0);

        BatchPace pace;
        const Batch later{.id = "b", .total = 100, .pending = 60};
        pace.observe({{.id = "b", .total = 100, .pending = 80}}, 0);
        pace.observe({later}, 4);
        QCOMPARE(pace.estimate(later)->jobsPerSecond, 5.0);
        QCOMPARE(pace.estimate(later)->timeLeft, 12);
    }

    void numbersAndTimesReadWell() {
        COMPARE_TEXT(
            cat(words::number(-1234567), ' ', words::number(999), ' ', words::rate(0.25), ' ', words::rate(1234.5)),
            "-1,234,567 999 0.3 1,235");
        COMPARE_TEXT(cat(words::span(0), ',', words::span(200), ',', words::span(3605), ',', words::span(90000)),
                     "0 s,3 min 20 s,1 h,1 d 1 h");
        COMPARE_TEXT(printable("a\x1b[2J\u202e\n\xff"), "a␛[2J\ufffd \ufffd");
    }
};

const bool rulesSuite = registerSuite<RulesTest>();

} // namespace qs::test

#include "rules_test.moc"
