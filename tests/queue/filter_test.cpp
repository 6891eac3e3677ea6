#include "monitor/listing.h"
#include "monitor/suggestions.h"
#include "support/laravel.h"
#include "support/suite.h"

namespace qs::test {

class FilterTest : public QObject {
    Q_OBJECT

    Database m_database;

    std::string ids(const std::string& query, JobKind kind = JobKind::Waiting, SortKey key = SortKey::Id) const {
        std::vector<std::string> found;
        for (const JobId id : listIds(*m_database.workspace(), {kind, Filter(query), key})) {
            found.push_back(cat(id));
        }
        return join(found, " ");
    }

private Q_SLOTS:
    void initTestCase() {
        m_database.dispatch(
            {R"({"job": "App\\Jobs\\Ship", "arguments": {"city": "Zürich", "order": {"id": 7}}, "queue": "two words"})",
             R"({"job": "App\\Jobs\\ShipAll", "arguments": {"user": {"$model": "App\\Models\\User", "id": [1, 2]}}, "delay": 600})",
             R"({"callable": ["App\\Mailer", "send", {"url": "https://example.com/a"}]})"});
        m_database.query(R"(UPDATE jobs SET payload = replace(payload, 'ü', '\u00fc'), attempts = id)");
        m_database.query("INSERT INTO jobs VALUES (4, 'default', '{broken', 0, NULL, 1, 1)");
        m_database.addFailures(3);
    }

    void selects_data() {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("expected");
        for (const auto& [query, expected] :
             std::initializer_list<std::pair<const char*, const char*>>{{"", "1 2 3 4"},
                                                                        {"ZÜRICH", "1"},
                                                                        {"zu\u0308rich", "1"},
                                                                        {"ship", "1 2"},
                                                                        {"class:Ship", "1"},
                                                                        {"class:App\\Jobs\\ShipAll", "2"},
                                                                        {"class:Mailer@send", "3"},
                                                                        {"class:Mailer", "3"},
                                                                        {"-class:Ship", "2 3"},
                                                                        {"-arg.order.id:7", "2 3"},
                                                                        {"-queue:x", "1 2 3 4"},
                                                                        {"queue:\"two words\"", "1"},
                                                                        {"state:delayed", "2"},
                                                                        {"attempts:>1 attempts:<=2", "2"},
                                                                        {"model:User#2", "2"},
                                                                        {"model:User#3", ""},
                                                                        {"arg.order.id:7", "1"},
                                                                        {"https://example.com/a", "3"},
                                                                        {"since:1h", "1 2 3"},
                                                                        {"id:4", "4"},
                                                                        {"maxTries", ""}}) {
            QTest::newRow(cat('[', query, ']').c_str()) << QString(query) << QString(expected);
        }
    }

    void selects() {
        QFETCH(QString, query);
        QFETCH(QString, expected);
        COMPARE_TEXT(ids(query.toStdString()), expected.toStdString());
    }

    void aServerOnlyNarrows_data() { addDriverRows(true); }

    void aServerOnlyNarrows() {
        QFETCH(sql::Driver, driver);
        const Laravel app({}, driver);
        app.dispatchInPhp(
            {scripted("Zürich <100%_a>", R"("throw")"), scripted("Sealed", R"("throw")", {}, "EncryptedJob")});
        app.workInPhp();
        app.dispatchInPhp({scripted("Zürich <100%_a>"), scripted("Sealed", {}, {}, "EncryptedJob"),
                           scripted("far", {}, R"("queue": "Outer")")});
        app.query("UPDATE jobs SET id = id * 1000000000");
        const auto workspace = app.source().open(Access::Read);
        int hits = 0;
        for (const JobKind kind : {JobKind::Waiting, JobKind::Failed}) {
            for (const char* query : {"ZÜRICH", "<100%_A>", "sealed", "outer", "-far", "class:encryptedjob",
                                      "arg.label:Sealed", "exception:THREW", "runtimeexception", "nowhere"}) {
                std::vector<JobId> judged;
                forEachMatch(*workspace, kind, {}, {}, [&](const DecodedJob& job) {
                    judged.insert(judged.end(), Filter(query).matches(job) ? 1 : 0, job.row().id);
                    return true;
                });
                QVERIFY2(listIds(*workspace, {kind, Filter(query)}) == judged, query);
                std::ranges::reverse(judged);
                QVERIFY2(listIds(*workspace, {kind, Filter(query), SortKey::Id, true}) == judged, query);
                hits += static_cast<int>(judged.size());
            }
        }
        QCOMPARE(hits, 19);
    }

    void suggestsQualifiersAndRealValues() {
        const SearchValues values = gatherSearchValues(*m_database.workspace(), true);
        const auto suggested = [&](std::string_view typed, Filter::Rows rows = Filter::Rows::Jobs) {
            std::vector<std::string> terms;
            for (const Suggestion& suggestion : suggestTerms(typed, rows, values)) {
                terms.push_back(suggestion.term);
            }
            return join(terms, " ");
        };
        COMPARE_TEXT(suggested("a -s"), "state: since:");
        COMPARE_TEXT(suggested("queue:\"two w"), "queue:\"two words\"");
        COMPARE_TEXT(suggested("ship"), "class:Ship class:ShipAll");
        COMPARE_TEXT(suggested("arg.or"), "arg.order.id:");
        COMPARE_TEXT(suggested("arg.city:"), "arg.city:Zürich");
        COMPARE_TEXT(suggested("state:o", Filter::Rows::Locks), "state:orphan");
    }

    void searchesExceptions() {
        COMPARE_TEXT(ids("exception:\"broken 2\"", JobKind::Failed), "2");
        COMPARE_TEXT(ids("runtimeexception -arg.label:f1", JobKind::Failed), "2 3");
    }

    void sortsByWhatIsShown() {
        COMPARE_TEXT(ids("", JobKind::Waiting, SortKey::Name), "4 3 1 2");
        COMPARE_TEXT(ids("", JobKind::Waiting, SortKey::Attempts), "4 1 2 3");
    }

    void pointsAtAMistake() {
        VERIFY_CONTAINS(errorOf([&] { ids("süß qeue:mail"); }), "column 5: there is no qualifier \"qeue:\"");
        VERIFY_CONTAINS(errorOf([&] { ids("state:sleepy"); }), "is not one of ready");
        VERIFY_CONTAINS(errorOf([&] { ids("a \"b"); }), "column 3: the quote is never closed");
        VERIFY_CONTAINS(errorOf([&] { ids("attempts:=>2"); }), "not a number or a comparison");
        VERIFY_CONTAINS(errorOf([&] { ids("queue:"); }), "a value is missing");
        VERIFY_CONTAINS(errorOf([&] { ids("kind:unique"); }), "does not apply to jobs");
    }

    void anyValueCanBeNamedExactly() {
        Dice dice(6);
        for (int round = 0; round < 2000; ++round) {
            std::string name;
            for (int length = dice.below(5); length > 0; --length) {
                name += dice.pick({"a", "\"", " ", "-", ":", "\\", "é"});
            }
            COMPARE_TEXT(Filter(Filter::term("queue", name) + " id:1").queue().value(), name);
        }
    }
};

const bool filterSuite = registerSuite<FilterTest>();

} // namespace qs::test

#include "filter_test.moc"
