#include "monitor/listing.h"
#include "support/database.h"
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

    void searchesExceptions() {
        COMPARE_TEXT(ids("exception:\"broken 2\"", JobKind::Failed), "2");
        COMPARE_TEXT(ids("runtimeexception -arg.label:f1", JobKind::Failed), "2 3");
    }

    void sortsByWhatIsShown() {
        COMPARE_TEXT(ids("", JobKind::Waiting, SortKey::Name), "4 3 1 2");
        COMPARE_TEXT(ids("", JobKind::Waiting, SortKey::Attempts), "4 1 2 3");
    }

    void pointsAtAMistake() {
        VERIFY_CONTAINS(errorOf([&] { ids("ship qeue:mail"); }), "column 6: there is no qualifier \"qeue:\"");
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
