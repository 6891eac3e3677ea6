#include "php/json.h"
#include "queue/glance.h"
#include "queue/survey.h"
#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"

namespace qs::test {

/// Locks, batches and causes against what Laravel itself says of each database in the corpus.
class IncidentCorpusTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Database> m_copy;
    php::Value m_expected;

    std::vector<php::Value> run(Words words) const {
        words.insert(words.begin() + 1, {m_copy->path(), "--json", "--now", *m_expected["captured_at"].toText()});
        return queuescope(words).rows();
    }

    const php::Value& expectedRow(std::string_view list, std::string_view key, const php::Value& row) const {
        const auto found = std::ranges::find(m_expected[list].entries, row[key].text,
                                             [&](const php::Entry& entry) { return entry.value[key].text; });
        return found == m_expected[list].entries.end() ? m_expected[""] : found->value;
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"laravel-8", "laravel-12", "laravel-13"}) {
            QTest::newRow(name) << QString(name);
        }
    }

    void init() {
        QFETCH_GLOBAL(QString, name);
        const std::string database = corpusFile(name.toStdString() + ".sqlite");
        if (database.empty()) {
            QSKIP("The corpus is not here.");
        }
        m_copy = std::make_unique<Database>();
        writeFile(m_copy->path(), readFile(database));
        m_expected = php::decodeJson(readFile(corpusFile(name.toStdString() + ".expected.json")));
    }

    void locksHaveTheirHoldersAndWaiters() {
        const std::vector<php::Value> locks = run({"locks"});
        QCOMPARE(locks.size(), m_expected["locks"].entries.size());
        for (const php::Value& lock : locks) {
            const php::Value& expected = expectedRow("locks", "key", lock);
            COMPARE_TEXT(cat(lock["key"].text, lock["orphan"].isTrue() ? "\"orphan\"" : php::encodeJson(lock["holder"]),
                             php::encodeJson(lock["waiters"])),
                         cat(lock["key"].text, php::encodeJson(expected["held_by"]),
                             php::encodeJson(expected["waiting_job_ids"])));
            QVERIFY2(lock["kind"].text == "other" || lock["class"].text.starts_with("App\\Jobs\\"),
                     lock["key"].text.c_str());
        }
    }

    void exactlyTheStuckBatchesMissJobs() {
        for (const php::Value& batch : run({"batches"})) {
            QCOMPARE(batch["state"].text == "missing-jobs", expectedRow("batches", "id", batch)["stuck"].isTrue());
        }
        std::map<std::string, int> codes;
        std::ranges::for_each(run({"doctor"}), [&](const php::Value& finding) { ++codes[finding["code"].text]; });
        COMPARE_TEXT(cat(codes["orphan-lock"], codes["batch-missing-jobs"], codes["expired-reservation"],
                         codes["batch-bad-counters"], codes["duplicate-uuid"], codes["unreadable-payload"]),
                     "212000");
    }

    void eachCausesFilterSelectsExactlyItsFailures() {
        const std::vector<php::Value> causes = run({"causes"});
        COMPARE_TEXT(cat(causes.at(0)["count"].number, ' ', causes.at(0)["message"].text),
                     "6 Order N was declined (request ID).");
        std::set<std::int64_t> seen;
        for (const php::Value& cause : causes) {
            const std::vector<php::Value> failures = run({"failed", "--filter", cause["filter"].text});
            QCOMPARE(std::ssize(failures), cause["count"].number);
            std::ranges::for_each(
                failures, [&](const php::Value& failure) { QVERIFY(seen.insert(failure["id"].number).second); });
        }
        QCOMPARE(seen.size(), m_expected["failed_jobs"].entries.size());
    }

    void aGlanceAgreesWithTheWholePayload() {
        surveyJobs(*m_copy->workspace(), JobKind::Waiting, [](const DecodedJob& job) {
            const Payload payload = readPayload(job.row().payload, {});
            COMPARE_TEXT(cat(glance::uuid(job), glance::displayName(job), glance::commandClass(job)),
                         cat(payload.uuid(), payload.displayName(), payload.commandClass()));
            QCOMPARE(glance::soundness(job).timeout, payload.envelope["timeout"].toInteger());
            QVERIFY(payload.batchId().empty() || glance::mayBeInBatch(job.row()));
        });
    }
};

const bool incidentCorpusSuite = registerSuite<IncidentCorpusTest>();

} // namespace qs::test

#include "incident_corpus_test.moc"
