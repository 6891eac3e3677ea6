#include "monitor/job_report.h"
#include "monitor/listing.h"
#include "payload/arguments.h"
#include "php/json.h"
#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"

namespace qs::test {

/// The command line against what Laravel itself says of each database in the corpus.
class CorpusTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Database> m_scratch;
    php::Value m_expected;

    std::vector<php::Value> run(const std::string& command) const {
        return queuescope({command, m_scratch->path(), "--json", "--env-file", m_scratch->request.envFile, "--now",
                           *m_expected["captured_at"].toText()})
            .rows();
    }

    static std::string fields(const php::Value& row, std::initializer_list<std::string_view> names) {
        php::Value chosen = php::Value::array();
        for (const std::string_view name : names) {
            chosen.append(row[name]);
        }
        return php::encodeJson(chosen);
    }

    static std::string eachWith(const php::Value& list, std::initializer_list<std::string_view> names) {
        std::string text = list.isNull() ? "null" : "";
        for (const php::Entry& entry : list.entries) {
            text += fields(entry.value, names);
        }
        return text;
    }

    /// Pairs each expected row with the printed one of the same key.
    void forEachRow(const std::string& command, std::string_view list, std::string_view key,
                    const std::function<void(const php::Value&, const php::Value&)>& compare) {
        const std::vector<php::Value> rows = run(command);
        QCOMPARE(rows.size(), m_expected[list].entries.size());
        for (const php::Entry& expected : m_expected[list].entries) {
            const auto row = std::ranges::find(rows, expected.value[key].toText(),
                                               [&](const php::Value& candidate) { return candidate[key].toText(); });
            QVERIFY(row != rows.end());
            compare(*row, expected.value);
        }
    }

    static void compareJob(const php::Value& row, const php::Value& expected) {
        COMPARE_TEXT(fields(row, {"id", "uuid", "queue", "name", "class", "chain", "state", "attempts", "failed_at"}),
                     fields(expected, {"id", "uuid", "queue", "displayName", "commandName", "chain", "state",
                                       "attempts", "failed_at"}));
        COMPARE_TEXT(fields(row, {"id", "batch_id"}), fields(expected, {"id", "batchId"}));
        COMPARE_TEXT(eachWith(row["models"], {"path", "class", "id", "relations"}),
                     eachWith(expected["models"], {"path", "class", "id", "relations"}));
        COMPARE_TEXT(eachWith(row["exceptions"], {"class", "message", "file", "line"}),
                     eachWith(expected["exceptions"], {"class", "message", "file", "line"}));
    }

    static void compareInsides(const php::Value& shown, const php::Value& expected) {
        compareJob(shown, expected);
        COMPARE_TEXT(shown["wraps"].text == "closure" ? shown["closures"]["0"]["code"].text : "",
                     expected["closure_code"].text);
        COMPARE_TEXT(shown["command_base64"].text, expected["encrypted"]["command_base64"].text);
        COMPARE_TEXT(
            QString::fromStdString(php::encodeJson(shown["context"])).replace("__class", "@class").toStdString(),
            php::encodeJson(expected["context"]));
        const std::string notes = eachWith(shown["notes"], {"code"});
        QCOMPARE(contains(notes, "embedded-model"), !expected["embedded_models"].isNull());
        QVERIFY(!contains(notes, "missing-model") && !contains(notes, "repaired"));
        bool withRelations = false;
        for (const php::Entry& model : expected["models"].entries) {
            const php::Value& fetched = shown["models"][model.key];
            withRelations |= !model.value["relations"].entries.empty();
            if (model.value["key"].text == "id") {
                COMPARE_TEXT(fields(fetched, {"table", "status"}),
                             cat("[\"", model.value["table"].text, "\",\"",
                                 model.value["missing_ids"].entries.empty() ? "exists" : "not-found", "\"]"));
            }
        }
        QCOMPARE(contains(notes, "relation-reloaded"), withRelations);
        const auto& links = shown["links"].entries;
        QCOMPARE(std::ranges::count_if(links, [](const php::Entry& link) { return link.value["in_batch"].isTrue(); }),
                 std::ssize(expected["chained_batches"]["0"]["jobs"].entries));
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"laravel-8-legacy", "laravel-8", "laravel-12", "laravel-13"}) {
            QTest::newRow(name) << QString(name);
        }
    }

    void init() {
        QFETCH_GLOBAL(QString, name);
        const std::string original = corpusFile(name.toStdString() + ".sqlite");
        if (original.empty()) {
            QSKIP("The corpus is not here.");
        }
        m_expected = php::decodeJson(readFile(corpusFile(name.toStdString() + ".expected.json")));
        m_scratch = std::make_unique<Database>();
        m_scratch->request.envFile = m_scratch->file(".env");
        writeFile(m_scratch->path(), readFile(original));
        writeFile(m_scratch->request.envFile, cat("APP_KEY=", m_expected["app_key"].text,
                                                  "\nAPP_PREVIOUS_KEYS=", m_expected["previous_keys"]["0"].text));
    }

    void queues() {
        const php::Value status = run("status").at(0);
        QCOMPARE(status["queues"].entries.size(), m_expected["queues"].entries.size());
        for (const php::Entry& queue : status["queues"].entries) {
            const std::initializer_list<std::string_view> names{"ready", "delayed", "reserved", "expired",
                                                                "total", "failed",  "paused"};
            COMPARE_TEXT(fields(queue.value, names), fields(m_expected["queues"][queue.value["name"].text], names));
        }
        QCOMPARE(status["failed"].number, m_expected["row_counts"]["failed_jobs"].number);
    }

    void jobs() { forEachRow("jobs", "jobs", "id", compareJob); }

    void failures() { forEachRow("failed", "failed_jobs", "id", compareJob); }

    void everyRowIsExplained() {
        const auto workspace = m_scratch->source().open(Access::Read);
        Settings settings = workspace->settings();
        settings.fixedNow = m_expected["captured_at"].number;
        ModelLookup lookup;
        for (const auto& [kind, list] : {std::pair{JobKind::Waiting, "jobs"}, {JobKind::Failed, "failed_jobs"}}) {
            for (const php::Entry& expected : m_expected[list].entries) {
                JobReport report =
                    reportOnRow(workspace->list(kind)->find(expected.value["id"].number).value(), settings, {});
                fetchModels(report, *workspace, lookup, Secrets::Shown);
                compareInsides(php::decodeJson(reportJson(report, settings)), expected.value);
            }
        }
    }

    void searchLooksInsideWrappersClosuresAndCiphertexts() {
        const auto workspace = m_scratch->source().open(Access::Read);
        for (const auto& [name, query] : {std::pair{"mail", "arg.campaign:winter arg.mailable.user.id:1"},
                                          {"listener", "arg.channel:newsletter"},
                                          {"closure", "model:Book#5 arg.discount:20"},
                                          {"model-embedded-in-array", "arg.data.user.email:dmitri@example.com"},
                                          {"context", "example-press"},
                                          {"encrypted-gcm", "model:User#5"}}) {
            const std::vector<JobId> ids = listIds(*workspace, {.filter = Filter(query)});
            for (const php::Entry& job : m_expected["jobs"].entries) {
                QVERIFY2(job.value["case"].text != name || std::ranges::count(ids, job.value["id"].number) == 1, query);
            }
            QVERIFY(ids.size() <= 2);
        }
    }

    void batches() {
        forEachRow("batches", "batches", "id", [&](const php::Value& row, const php::Value& expected) {
            COMPARE_TEXT(fields(row, {"name", "total", "pending", "failed", "progress", "finished", "cancelled",
                                      "failed_job_ids"}),
                         fields(expected, {"name", "totalJobs", "pendingJobs", "failedJobs", "progress", "finished",
                                           "cancelled", "failedJobIds"}));
            const Finished members =
                queuescope({"jobs", m_scratch->path(), "--json", "--filter", "batch:" + row["id"].text});
            QCOMPARE(members.rows().size(), expected["job_ids"].entries.size());
        });
    }

    void locks() {
        forEachRow("locks", "locks", "key", [](const php::Value& row, const php::Value& expected) {
            COMPARE_TEXT(fields(row, {"kind", "expiration", "expired"}),
                         fields(expected, {"kind", "expiration", "expired"}));
        });
    }

    void aWorkerWithNoHandlersChangesNothing() {
        const std::string before = readFile(m_scratch->path());
        const Finished worker = queuescope({"work", m_scratch->path(), "--queue", "*", "--stop-when-empty"});
        QCOMPARE(worker.status, 0);
        VERIFY_CONTAINS(worker.err, "untouched. There is no handler for App\\Jobs\\");
        QVERIFY(readFile(m_scratch->path()) == before);
    }
};

const bool corpusSuite = registerSuite<CorpusTest>();

} // namespace qs::test

#include "corpus_test.moc"
