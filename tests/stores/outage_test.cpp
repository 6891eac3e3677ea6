#include "php/json.h"
#include "support/brokers.h"
#include "support/fake_server.h"
#include "support/suite.h"

#include <csignal>

namespace qs::test {

/// Servers that die, hang or answer nonsense.
class OutageTest : public QObject {
    Q_OBJECT

    static std::string urlAt(const QString& scheme, int port) {
        return scheme == u"sqs" ? sqsUrlAt(port) : cat(scheme.toStdString(), "://127.0.0.1:", port, "?prefix=");
    }

    static void addSchemes(std::initializer_list<const char*> schemes) {
        QTest::addColumn<QString>("scheme");
        std::ranges::for_each(schemes,
                              [](const char* scheme) { QTest::newRow(scheme) << QString::fromLatin1(scheme); });
    }

private Q_SLOTS:
    void nonsenseIsAnErrorAndNeverAnEmptyQueue_data() { addSchemes({"redis", "beanstalkd", "sqs"}); }
    void nonsenseIsAnErrorAndNeverAnEmptyQueue() {
        QFETCH(QString, scheme);
        std::vector<std::string> answers{"",
                                         "+OK\r\n",
                                         ":1\r\n",
                                         "*99999999999\r\n",
                                         "$-7\r\n",
                                         "$5\r\nab",
                                         "OK 99999999999999\r\n",
                                         "FOUND 1 -1\r\n",
                                         std::string(100'000, '*'),
                                         join(std::vector<std::string>(5000, "*1"), "\r\n"),
                                         "HTTP/1.1 200 OK\r\n\r\n<html>",
                                         "HTTP/1.1 200 OK\r\n\r\n{\"a\": 1}"};
        Dice dice(3);
        while (answers.size() < 30) {
            std::string& answer = answers.emplace_back();
            for (int left = dice.below(12); left > 0; --left) {
                answer += dice.pick({"*", "$", ":", "-", "2", "-1", "\r\n", "\r\n", "OK ", "\xff", "MOVED "});
            }
        }
        for (const std::string& answer : answers) {
            const FakeServer server([&](const std::string&) { return answer; });
            VERIFY_CONTAINS(errorOf([&] { countsOf(openSource({.location = urlAt(scheme, server.port())})); }),
                            cat("127.0.0.1:", server.port()));
        }
    }

    void silenceEndsInAnErrorOrCanBeCancelled_data() { addSchemes({"redis", "beanstalkd", "sqs"}); }
    void silenceEndsInAnErrorOrCanBeCancelled() {
        QFETCH(QString, scheme);
        std::stop_source stop;
        const FakeServer silent([](const std::string&) { return std::nullopt; });
        VERIFY_CONTAINS(errorOf([&] { openSource({.location = urlAt(scheme, silent.port()) + "&patience=0.1"}); }),
                        "does not answer");
        const FakeServer cancelling([&](const std::string&) {
            stop.request_stop();
            return std::nullopt;
        });
        COMPARE_TEXT(errorOf([&] {
                         openSource({.location = urlAt(scheme, cancelling.port()) + "&patience=600"}, systemTime,
                                    stop.get_token());
                     }),
                     "Cancelled.");
    }

    void theWorkerKeepsItsOutcomesThroughAHang_data() { addSchemes({"redis", "beanstalkd"}); }
    void theWorkerKeepsItsOutcomesThroughAHang() {
        QFETCH(QString, scheme);
        const auto server =
            scheme == u"redis" ? std::unique_ptr<Daemon>(new RedisServer) : std::make_unique<BeanstalkServer>();
        const BrokerDatabase app(urlAt(scheme, server->port()) + "&patience=0.5");
        const std::string member = scripted("member", R"("sleep:400")");
        app.dispatch({cat(R"({"batch": [)", member, ',', scripted("second"), R"(], "then": )", scripted("then"), '}')});
        Engine engine(app.source(), makeNativeRunner(app.handlers(), {}), {});
        QTRY_VERIFY(app.runs() == "member");
        server->signal(SIGSTOP);
        QTRY_VERIFY_WITH_TIMEOUT(contains(engine.status().error, "does not answer"), 30000);
        server->signal(SIGCONT);
        QTRY_VERIFY_WITH_TIMEOUT(engine.status().done == 3, 30000);
        COMPARE_TEXT(
            cat(app.runs(), ' ', app.query("SELECT pending_jobs FROM job_batches"), ' ', countsOf(app.source())),
            "member second then 0 0 0 0 0 0");

        server->stop();
        QTRY_VERIFY(!engine.status().error.empty());
        server->start();
        app.dispatch({scripted("after")});
        QTRY_VERIFY_WITH_TIMEOUT(engine.status().done == 4, 30000);
    }

    void aCommitThatReachedOnlyTheDatabaseIsFinishedOnce() {
        std::atomic<int> refusals = 6;
        std::string body;
        FakeSqs server([&](const FakeSqs::Request& request) -> std::optional<FakeSqs::Response> {
            if (request.action == "SendMessageBatch") {
                body = request.body["Entries"]["0"]["MessageBody"].text;
            } else if (request.action == "ReceiveMessage" && !body.empty()) {
                php::JsonWriter json;
                json.beginObject()
                    .key("Messages")
                    .beginList()
                    .beginObject()
                    .key("MessageId")
                    .string("m")
                    .key("ReceiptHandle")
                    .string("r");
                return {{json.key("Body").string(std::exchange(body, {})).endObject().endList().endObject().take()}};
            } else if (request.action == "DeleteMessageBatch" && --refusals >= 0) {
                return {{"<html>", 404}};
            }
            return std::nullopt;
        });
        const BrokerDatabase app(sqsUrlAt(server.port()));
        app.dispatch({cat(R"({"batch": [)", scripted("a"), "]}")});
        QCOMPARE(app.work().done, 1);
        COMPARE_TEXT(
            cat(app.query("SELECT pending_jobs FROM job_batches"), ' ', server.requests("DeleteMessageBatch").size()),
            "0 7");
    }
};

const bool outageSuite = registerSuite<OutageTest>();

} // namespace qs::test

#include "outage_test.moc"
