#include "actions/dispatch.h"
#include "actions/retry.h"
#include "monitor/diagnosis.h"
#include "monitor/listing.h"
#include "php/json.h"
#include "support/laravel.h"
#include "support/suite.h"

namespace qs::test {
namespace {

constexpr UnixTime scenarioStart = 1'800'000'000;

/// Writes random scenarios. It steers around the differences that docs/worker.md lists.
class ScenarioWriter {
public:
    explicit ScenarioWriter(unsigned seed) : m_dice(seed) {}

    std::string scenario() {
        std::vector<std::string> locks;
        for (const char* className : {"OverlappingJob", "DroppedOverlapJob"}) {
            if (m_dice.oneIn(2)) {
                locks.push_back(
                    cat(R"("laravel-queue-overlap:App\\Jobs\\)", className, R"(:a": )", m_dice.pick({3, 8, 500})));
            }
        }
        const std::string work = several(2, 6, [&] {
            return m_dice.oneIn(2) ? job(Place::Alone) : m_dice.oneIn(2) ? chain() : batch();
        });
        const std::string rounds = several(2, 7, [&] {
            return cat(R"({"wait": )", m_dice.pick({0, 1, 3, 5, 10, 25}), R"(, "retry": )",
                       m_dice.oneIn(3) ? "true}" : "false}");
        });
        return cat(R"({"locks": {)", join(locks, ","), R"(}, "tries": )", m_dice.pick({1, 1, 2, 3}), R"(, "backoff": )",
                   m_dice.pick({0, 0, 4}), R"(, "work": [)", work, R"(], "rounds": [)", rounds, "]}");
    }

private:
    enum class Place { Alone, Link, Member };

    std::string several(int least, int most, const std::function<std::string()>& make) {
        std::vector<std::string> items(static_cast<std::size_t>(least) +
                                       static_cast<std::size_t>(m_dice.below(most - least + 1)));
        std::ranges::generate(items, make);
        return join(items, ",");
    }

    std::string maybe(int chances, std::string_view key, const std::string& value) {
        return m_dice.oneIn(chances) ? cat(", \"", key, "\": ", value) : "";
    }

    std::string queue() { return maybe(2, "queue", m_dice.pick({"\"high\"", "\"low\""})); }

    std::string job(Place place) {
        const std::string label = cat('j', ++m_labels);
        if (place != Place::Link && m_dice.oneIn(10)) {
            const bool forgiving = place == Place::Alone && m_dice.oneIn(2);
            return cat(R"({"job": "App\\Jobs\\)", forgiving ? "ForgivingJob" : "ScriptedJob",
                       R"(", "arguments": {"label": ")", label, R"(", "user": {"$model": "App\\Models\\User", "id": )",
                       m_dice.pick({1, 3}), "}}}");
        }
        const char* className =
            m_dice.pick({"ScriptedJob", "ScriptedJob", "ScriptedJob", "UniqueJob", "UniqueJob",
                         "UniqueUntilProcessingJob", "OverlappingJob", "DroppedOverlapJob", "CancellableJob"});
        const std::string script = m_dice.oneIn(2) ? "" : several(1, 4, [&] {
            return m_dice.pick({"\"throw\"", "\"throw\"", "\"fail\"", "\"release:0\"", "\"release:4\"", "\"ok\""});
        });
        std::string text =
            cat(R"({"job": "App\\Jobs\\)", className, R"(", "arguments": {"label": ")", label, R"(", "key": ")");
        text += cat(m_dice.pick({"a", "a", "b"}), R"(", "script": [)", script, "]}");
        text += maybe(3, "tries", cat(m_dice.below(5)));
        text += maybe(6, "maxExceptions", cat(1 + m_dice.below(2)));
        text += place == Place::Link ? "" : maybe(5, "retryFor", cat(m_dice.pick({1, 5, 15})));
        const std::string delay = place == Place::Member ? "" : maybe(6, "delay", cat(m_dice.pick({1, 5})));
        text += delay + maybe(delay.empty() ? 3 : 1, "backoff", m_dice.pick({"0", "3", "[1, 5]"}));
        return text + (place == Place::Member ? "" : queue()) + '}';
    }

    std::string chain() {
        std::string text = cat(R"({"chain": [)", several(2, 4, [&] { return job(Place::Link); }), ']');
        text += queue();
        return text + maybe(2, "catch", job(Place::Link)) + '}';
    }

    std::string member() {
        if (!m_dice.oneIn(4)) {
            return job(Place::Member);
        }
        const std::string head = job(Place::Member);
        return cat(R"({"chain": [)", head, ',', several(1, 2, [&] { return job(Place::Link); }), "]}");
    }

    std::string batch() {
        std::string text = cat(R"({"name": "b)", ++m_labels, R"(", "batch": [)");
        text += several(1, 5, [&] { return member(); }) + ']';
        text += queue();
        text += maybe(2, "allowFailures", "true");
        for (const char* list : {"then", "catch", "finally"}) {
            text += maybe(2, list, job(Place::Link));
        }
        return text + '}';
    }

    Dice m_dice;
    int m_labels = 0;
};

/// The tables, with labels in place of the uuids, which differ.
std::string describeTables(Workspace& workspace) {
    std::string text;
    std::map<std::string, std::string, std::less<>> labels;
    for (const JobKind kind : {JobKind::Waiting, JobKind::Failed}) {
        forEachMatch(workspace, kind, {}, {}, [&](const DecodedJob& job) {
            const Job& row = job.row();
            const std::string& label = labels[std::string(job.uuid())] = job.payload().data()["label"].text;
            text += cat(nounOf(kind), ' ', row.id, ' ', label, " on ", row.queue, " attempts ", row.attempts, " at ",
                        stateTime(row).value_or(0) - scenarioStart, " then ", chainNamesOf(job.payload())->size(), ' ',
                        row.failure ? job.exceptions().front().className : "", '\n');
            return true;
        });
    }
    std::set<std::string> unordered;
    for (const Batch& batch : workspace.requireBatches().all()) {
        std::string line =
            cat("batch ", batch.name, ' ', batch.total, ' ', batch.pending, ' ', batch.failed, " cancelled ",
                batch.cancelledAt.value_or(0), " finished ", batch.finishedAt.value_or(0));
        for (const std::string& uuid : batch.failedUuids) {
            line += ' ' + labels[uuid];
        }
        unordered.insert(line);
    }
    for (const LinkedLock& held : matchingLocks(workspace, Filter("state:held"))) {
        unordered.insert(cat("lock ", held.lock.key, ' ', held.lock.expiration));
    }
    for (const auto& [key, item] :
         workspace.cache()->entries({"test-", "job-exceptions:"}, workspace.settings().now())) {
        unordered.insert(cat("exceptions ", labels[key.substr(key.find(':') + 1)], ' ', item.value));
    }
    return text + join({unordered.begin(), unordered.end()}, "\n");
}

} // namespace

/// Runs the same scenarios through Laravel and through the native runner.
class DifferentialTest : public QObject {
    Q_OBJECT

    static void dispatchNatively(const Source& source, const php::Value& scenario, const Handlers& handlers) {
        const auto workspace = source.open(Access::Write);
        for (const php::Entry& lock : scenario["locks"].entries) {
            workspace->requireLocks().acquire({"test-" + lock.key, "someone", scenarioStart + lock.value.number},
                                              scenarioStart);
        }
        dispatchDescribed(*workspace, handlers.classes, {php::encodeJson(scenario["work"]), "scenario"});
        queryText(source.location, "DELETE FROM users WHERE id = 3");
    }

    static void retryAsTheScenarioDoes(Workspace& workspace) {
        std::vector<JobId> ids;
        forEachMatch(workspace, JobKind::Failed, Filter("-exception:ModelNotFound"), {}, [&](const DecodedJob& job) {
            if (job.payload().envelope["retryUntil"].isNull()) {
                ids.push_back(job.row().id);
            }
            return true;
        });
        perform(retryAction(ids), workspace, History(Source()));
    }

private Q_SLOTS:
    void theOrderOfRunsAndTheTablesAgree() {
        const int count = std::max(240, qEnvironmentVariableIntValue("QUEUESCOPE_SCENARIOS"));
        const Laravel app;
        std::vector<std::string> scenarios(static_cast<std::size_t>(count));
        std::ranges::generate(scenarios, [seed = 0U]() mutable { return ScenarioWriter(++seed).scenario(); });
        writeFile(app.file("scenarios.json"), cat('[', join(scenarios, ","), ']'));
        app.artisan({"scenarios:run", app.file("scenarios.json"), cat(scenarioStart)});

        std::size_t runs = 0;
        for (std::size_t number = 0; number < scenarios.size(); ++number) {
            const php::Value scenario = php::decodeJson(scenarios[number]);
            std::atomic<UnixTime> now = scenarioStart;
            const auto open = [&](std::string_view suffix) {
                SourceRequest request = app.request;
                request.location = app.file(cat(number, suffix));
                return openSource(request, [&] { return now.load(); });
            };
            const Source source = open("-start.sqlite");
            const std::string log = app.file(cat(number, "-native.log"));
            const Handlers handlers = scriptedHandlers(log);
            // Half start from the rows that Laravel dispatched, and half from Queuescope's own.
            if (number % 2 == 1) {
                writeFile(source.location, readFile(app.path()));
                dispatchNatively(source, scenario, handlers);
            }
            const JobOptions worker{.tries = scenario["tries"].number, .backoff = {scenario["backoff"].number}};
            for (const php::Entry& round : scenario["rounds"].entries) {
                now += round.value["wait"].number;
                if (round.value["retry"].isTrue()) {
                    retryAsTheScenarioDoes(*source.open(Access::Write));
                }
                const WorkerStatus status =
                    workUntilEmpty(source, handlers, {.queues = {"high", "default", "low"}}, {worker});
                COMPARE_TEXT(status.error + (status.leftAlone.empty() ? "" : status.leftAlone.begin()->first), "");
            }
            const std::string native = readFile(log) + describeTables(*source.open(Access::Read));
            const std::string laravel =
                readFile(app.file(cat(number, ".log"))) + describeTables(*open("-end.sqlite").open(Access::Read));
            if (native != laravel) {
                std::printf("Scenario %zu: %s\n--- native\n%s\n--- Laravel\n%s\n", number, scenarios[number].c_str(),
                            native.c_str(), laravel.c_str());
                QFAIL("The native runner and Laravel disagree.");
            }
            runs += split(readFile(log), '\n').size();
        }
        qInfo("%d scenarios with %zu runs agree with Laravel %s.", count, runs, app.request.laravelVersion.c_str());
        QVERIFY(runs > 2000);
    }
};

const bool differentialSuite = registerSuite<DifferentialTest>();

} // namespace qs::test

#include "differential_test.moc"
