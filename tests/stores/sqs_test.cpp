#include "actions/queue_control.h"
#include "php/json.h"
#include "project/broker_config.h"
#include "project/location.h"
#include "support/brokers.h"
#include "support/fake_server.h"
#include "support/suite.h"

#include <QScopeGuard>

#include <arpa/inet.h>

namespace qs::test {

class SqsTest : public QObject {
    Q_OBJECT

    using Answer = std::optional<FakeSqs::Response>;

    std::unique_ptr<Moto> m_moto;

    /// Null when it is not installed.
    const Moto* moto() {
        m_moto = m_moto || !Moto::isInstalled() ? std::move(m_moto) : std::make_unique<Moto>();
        if (m_moto) {
            m_moto->deleteAllQueues();
        }
        return m_moto.get();
    }

    static std::string inGroup(std::string_view label, std::string_view group, std::string_view script = {},
                               std::string_view more = {}) {
        return scripted(label, script, cat(R"("group": ")", group, '"', more));
    }

    /// A field of every entry that was sent.
    static std::vector<std::string> sent(FakeSqs& server, std::string_view field) {
        std::vector<std::string> values;
        for (const FakeSqs::Request& request : server.requests("SendMessageBatch")) {
            std::ranges::transform(request.body["Entries"].entries, std::back_inserter(values),
                                   [&](const php::Entry& entry) { return entry.value[field].text; });
        }
        return values;
    }

    static void addFailure(const Database& app, std::string_view queue, std::string_view label) {
        app.query(cat("INSERT INTO failed_jobs (uuid, connection, queue, exception, payload) VALUES ('", label,
                      "', 'sqs', '", queue, R"(', 'E: no', '{"uuid": ")", label, R"(", "job": "A@b", "data": []}'))"));
    }

private Q_SLOTS:
    void namesQueuesAsLaravelDoes() {
        const auto addressFor = [](std::string_view json) { return sqsAddressOf(php::decodeJson(json)); };
        const sqs::Address address =
            addressFor(R"({"prefix": "https://sqs.eu-west-2.amazonaws.com/1/", "suffix": "-prod", "region": "x"})");
        COMPARE_TEXT(cat(address.endpoint, ' ', address.region), "https://sqs.eu-west-2.amazonaws.com eu-west-2");
        for (const auto& [name, ending, shortest] :
             {std::tuple{"a", "a-prod", "a"}, {"a-prod", "a-prod", "a"}, {"a.fifo", "a-prod.fifo", "a.fifo"}}) {
            COMPARE_TEXT(address.urlOf(name), cat(address.prefix, '/', ending));
            COMPARE_TEXT(address.nameOf(address.urlOf(name)), shortest);
        }
        for (const char* url :
             {"http://sqs.eu-west-2.amazonaws.com/1/a", "https://sqs.eu-west-2.amazonaws.com.example/1/a",
              "https://sqs.eu-west-2.amazonaws.com@example.test/1/a", "file:///a"}) {
            VERIFY_CONTAINS(errorOf([&] { address.urlOf(url); }), "not at the configured endpoint");
        }
        VERIFY_CONTAINS(
            errorOf([&] { addressFor(R"({"prefix": "https://sqs.us-east-1.amazonaws.com/your-account-id"})"); }),
            "SQS_PREFIX");
        COMPARE_TEXT(storableLocation("sqs://key:hush@host/1?token=hush&failed=mysql://user:hush@db/app"),
                     "sqs://key@host/1?failed=mysql://user%40db/app");
    }

    void knowsTheMetadataAddresses() {
        for (const auto& [text, refused] : {std::pair{"169.254.169.254", true},
                                            {"169.254.170.2", true},
                                            {"fd00:ec2::254", true},
                                            {"::ffff:169.254.169.254", true},
                                            {"169.253.0.1", false},
                                            {"::1", false}}) {
            std::string bytes(contains(text, ":") ? 16 : 4, '\0');
            inet_pton(bytes.size() == 4 ? AF_INET : AF_INET6, text, bytes.data());
            QCOMPARE(sqs::isMetadataAddress(bytes), refused);
        }
    }

    void keysComeFromTheProjectThenAProfileThenTheEnvironment() {
        const Database folder;
        writeFile(folder.file("keys"),
                  "[default]\naws_access_key_id=usual\naws_secret_access_key=s\n[shop]\naws_access_key_id = named\n"
                  "aws_secret_access_key = a/b;c=\naws_session_token = t\n");
        const auto tidy = qScopeGuard([] { qunsetenv("AWS_ACCESS_KEY_ID"); });
        qputenv("AWS_SHARED_CREDENTIALS_FILE", folder.file("keys").c_str());
        qputenv("AWS_CONFIG_FILE", folder.file("none").c_str());
        qunsetenv("AWS_PROFILE");
        qunsetenv("AWS_ACCESS_KEY_ID");
        COMPARE_TEXT(sqs::credentialsFor({}).key, "usual");
        qputenv("AWS_ACCESS_KEY_ID", "variable");
        qputenv("AWS_SECRET_ACCESS_KEY", "s");
        COMPARE_TEXT(sqs::credentialsFor({}).key, "variable");
        const sqs::Credentials named = sqs::credentialsFor({.profile = "shop"});
        COMPARE_TEXT(cat(named.key, ' ', named.secret, ' ', named.token), "named a/b;c= t");
        COMPARE_TEXT(sqs::credentialsFor({.credentials = {"own", "s"}, .profile = "shop"}).key, "own");
        VERIFY_CONTAINS(errorOf([] { sqs::credentialsFor({.profile = "other"}); }), "\"other\" has none");
    }

    void aRefreshPagesWaitsOutThrottlingAndNeverReceives() {
        FakeSqs server([throttled = 0](const FakeSqs::Request& request) mutable -> Answer {
            if (request.action != "ListQueues") {
                return contains(request.body["QueueUrl"].text, "foreign")
                           ? Answer({R"({"__type": "x#AccessDenied"})", 403})
                           : std::nullopt;
            }
            if (++throttled < 3) {
                return {{R"({"__type": "com.amazonaws.sqs#RequestThrottled"})", 400}};
            }
            return {{request.body["NextToken"].isNull()
                         ? R"({"QueueUrls": ["https://x/1/a", "https://x/1/foreign"], "NextToken": "n"})"
                         : R"({"QueueUrls": ["https://x/1/b"]})"}};
        });
        const Finished status = queuescope({"status", sqsUrlAt(server.port()), "--json"});
        QCOMPARE(status.rows().at(0)["queues"].entries.size(), 3U);
        QCOMPARE(queuescope({"jobs", sqsUrlAt(server.port())}).status, 0);
        QVERIFY(server.requests("ReceiveMessage").empty());
        VERIFY_CONTAINS(server.requests().at(0).headers, "Authorization: AWS4-HMAC-SHA256 Credential=AKIDTEST/");
    }

    void noSignedRequestGoesElsewhereAndNoSecretIsShown() {
        FakeSqs elsewhere;
        FakeSqs server;
        const BrokerDatabase app(sqsUrlAt(server.port()));
        addFailure(app, cat("http://127.0.0.1:", elsewhere.port(), "/123456789012/default"), "a");
        VERIFY_CONTAINS(app.run({"retry", "1"}).err, "not at the configured endpoint");
        COMPARE_TEXT(app.query("SELECT count(*) FROM failed_jobs"), "1");

        const FakeSqs redirecting([&](const auto&) -> Answer {
            return {{"", 307, cat("Location: http://127.0.0.1:", elsewhere.port(), "/\r\n")}};
        });
        VERIFY_CONTAINS(errorOf([&] { openSource({.location = sqsUrlAt(redirecting.port())}); }), "HTTP 307");
        Process("env", {cat("http_proxy=http://127.0.0.1:", elsewhere.port()), "no_proxy=", "NO_PROXY=", programPath(),
                        "status", sqsUrlAt(server.port())})
            .finish();
        QVERIFY(elsewhere.requests().empty());

        const FakeSqs quoting([](const auto&) -> Answer {
            return {{R"({"__type": "x#InvalidSignature", "message": "Not tok-en, nor hush-hush"})", 403}};
        });
        VERIFY_CONTAINS(errorOf([&] { openSource({.location = sqsUrlAt(quoting.port()) + "&token=tok-en"}); }),
                        "InvalidSignature: Not …, nor ….");
    }

    void onlyTheConfirmedPartOfABatchIsForgotten() {
        FakeSqs server([flaky = true](const FakeSqs::Request& request) mutable -> Answer {
            const auto fault = [&](const php::Value& entry) {
                return contains(entry["MessageBody"].text, "f3")
                           ? R"("SenderFault": true, "Code": "InvalidMessageContents")"
                       : contains(entry["MessageBody"].text, "f5") && std::exchange(flaky, false)
                           ? R"("SenderFault": false, "Code": "InternalError")"
                           : "";
            };
            return request.action == "SendMessageBatch" ? Answer(FakeSqs::batchAnswer(request, fault)) : std::nullopt;
        });
        const BrokerDatabase app(sqsUrlAt(server.port()));
        for (int number = 0; number < 12; ++number) {
            addFailure(app, cat("http://127.0.0.1:", server.port(), "/123456789012/default"), cat('f', number));
        }
        VERIFY_CONTAINS(app.run({"retry", "--all", "--yes"}).err, "InvalidMessageContents");
        COMPARE_TEXT(cat(app.query("SELECT uuid FROM failed_jobs"), ' ', sent(server, "Id").size(), ' ',
                         server.requests("SendMessageBatch").size()),
                     "f3 13 3");
    }

    void aFifoRetryIsNotSwallowedByTheWindow() {
        FakeSqs server;
        const BrokerDatabase app(sqsUrlAt(server.port(), "q.fifo"));
        app.dispatch(
            {inGroup("a", "g", "", R"(, "deduplicationId": "order-1")"), inGroup("b", "g"), inGroup("c", "g")});
        const std::string payload = sent(server, "MessageBody").front();
        QVERIFY(!contains(payload, "order-1"));
        app.workspace()->requireFailures().record(
            {.queue = "q.fifo", .payload = payload, .failure = Failure{"u", "sqs", "E: no", 1}});
        COMPARE_TEXT(app.query("SELECT queue FROM failed_jobs"),
                     cat("http://127.0.0.1:", server.port(), "/123456789012/q.fifo"));
        QCOMPARE(app.run({"retry", "1"}).status, 0);
        const std::vector<std::string> ids = sent(server, "MessageDeduplicationId");
        COMPARE_TEXT(cat(ids.at(0), ' ', ids.at(1).size(), ' ', std::set(ids.begin(), ids.end()).size(), ' ',
                         join(sent(server, "MessageGroupId"), "")),
                     "order-1 36 4 gggg");
        QVERIFY(ids.at(1).substr(0, 13) <= ids.at(3).substr(0, 13));
    }

    void nothingOvertakesARefusedMessageOfItsGroup() {
        FakeSqs server([](const FakeSqs::Request& request) -> Answer {
            const auto fault = [](const php::Value& entry) {
                return contains(entry["MessageBody"].text, "refused") ? R"("SenderFault": true)" : "";
            };
            return request.action == "SendMessageBatch" ? Answer(FakeSqs::batchAnswer(request, fault)) : std::nullopt;
        });
        const BrokerDatabase app(sqsUrlAt(server.port(), "q.fifo"));
        VERIFY_CONTAINS(errorOf([&] { app.dispatch({inGroup("refused", "g"), inGroup("b", "g"), inGroup("c", "h")}); }),
                        "2 of 3 jobs could not be queued");
        COMPARE_TEXT(join(sent(server, "MessageGroupId"), ""), "gh");
    }

    void refusesAtDispatchWhatSqsWould() {
        FakeSqs server;
        const BrokerDatabase app(sqsUrlAt(server.port(), "q.fifo"));
        for (const auto& [job, reason] :
             {std::pair{scripted("a"), "needs a message group"},
              {inGroup("a", "g h"), "letters, digits"},
              {inGroup("a", "g", "", R"(, "delay": 50)"), "cannot delay"},
              {scripted("a", "", R"("queue": "plain", "delay": 1000)"), "15 minutes"},
              {scripted("a", "", R"("queue": "plain", "deduplicationId": "x")"), "Only a FIFO"}}) {
            VERIFY_CONTAINS(errorOf([&, wrong = job] { app.dispatch({inGroup("fine", "g"), wrong}); }), reason);
        }
        QVERIFY(server.requests("SendMessageBatch").empty());
    }

    void anIdleWorkerPollsLongAndOnlyForItsRunners() {
        FakeSqs server;
        const BrokerDatabase app(sqsUrlAt(server.port()));
        COMPARE_TEXT(app.work({.concurrency = 3}).error, "");
        const php::Value last = server.requests("ReceiveMessage").back().body;
        COMPARE_TEXT(cat(last["WaitTimeSeconds"].number, ' ', last["MaxNumberOfMessages"].number, ' ',
                         last["VisibilityTimeout"].number),
                     "1 3 90");
        VERIFY_CONTAINS(app.work({.queues = {"*"}}).error, "Name the queues");
        controlQueue(*app.workspace(), {QueueControl::Redrive, "dead"}, History(app.source()));
        COMPARE_TEXT(server.requests("StartMessageMoveTask").at(0).body["SourceArn"].text, "arn:aws:sqs:r:1:dead");
    }

    void aFifoGroupStaysInOrderAfterAFailure() {
        if (!moto()) {
            QSKIP(Moto::absence);
        }
        m_moto->createQueue("q.fifo", R"("FifoQueue": "true")");
        const BrokerDatabase app(m_moto->url("q.fifo"));
        const std::string twin = inGroup("b1", "b", "", R"(, "deduplicationId": "same")");
        app.dispatch({inGroup("a1", "a", R"("throw", "sleep:200")", R"(, "tries": 2)"), inGroup("a2", "a", R"("fail")"),
                      inGroup("a3", "a"), twin, twin});
        QCOMPARE(app.work({.concurrency = 4}).done, 3);
        COMPARE_TEXT(toQString(app.runs()).remove(u"b1"_qs).simplified().toStdString(), "a1 a1 a2 a3");
        QCOMPARE(app.run({"retry", "1"}).status, 0);
        QCOMPARE(app.work().done, 1);
    }

    void samplesPurgesAndShowsDeadLetterQueues() {
        if (!moto()) {
            QSKIP(Moto::absence);
        }
        m_moto->createQueue("dead");
        m_moto->createQueue(
            "default",
            R"("RedrivePolicy": "{\"deadLetterTargetArn\": \"arn:aws:sqs:us-east-1:123456789012:dead\", \"maxReceiveCount\": 5}")");
        const BrokerDatabase app(m_moto->url());
        app.dispatch({inGroup("a", "tenant-7")});
        const std::vector<php::Value> queues = app.run({"queues", "--json"}).rows();
        COMPARE_TEXT(cat(queues.at(0)["kind"].text, ' ', queues.at(1)["facts"]["Dead letters"].text),
                     "Dead-letter to dead after 5 receives");

        const Finished unasked = app.run({"sample-queue", "default"});
        QVERIFY(unasked.status == 2 && contains(unasked.err, "spends one attempt"));
        const php::Value sampled = app.run({"sample-queue", "default", "--yes", "--json", "--limit=1"}).rows().at(0);
        COMPARE_TEXT(
            cat(sampled["attempts"].number, ' ', sampled["labels"]["Message group"].text, ' ', countsOf(app.source())),
            "1 tenant-7 1 0 0 0 0");
        VERIFY_CONTAINS(app.run({"kick", "default"}).err, "Only Beanstalkd");
        QCOMPARE(app.run({"purge", "default", "--yes"}).status, 0);
        COMPARE_TEXT(countsOf(app.source()), "0 0 0 0 0");
    }
};

const bool sqsSuite = registerSuite<SqsTest>();

} // namespace qs::test

#include "sqs_test.moc"
