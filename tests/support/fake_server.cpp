#include "support/fake_server.h"

#include "base/text.h"
#include "php/json.h"

#include <QRegularExpression>
#include <QTcpServer>
#include <QTcpSocket>

#include <future>

namespace qs::test {

FakeServer::FakeServer(Script script) {
    std::promise<int> listening;
    std::future<int> port = listening.get_future();
    m_thread = std::jthread([script = std::move(script),
                             listening = std::move(listening)](const std::stop_token& stop) mutable {
        QTcpServer server;
        server.listen(QHostAddress::LocalHost);
        listening.set_value(server.serverPort());
        while (!stop.stop_requested()) {
            const std::unique_ptr<QTcpSocket> client(server.waitForNewConnection(10) ? server.nextPendingConnection()
                                                                                     : nullptr);
            std::string received;
            while (client && client->state() == QAbstractSocket::ConnectedState && !stop.stop_requested()) {
                if (const auto reply = client->waitForReadyRead(10)
                                           ? script(received += client->readAll().toStdString())
                                           : std::nullopt) {
                    client->write(QByteArray::fromStdString(*reply));
                    while (client->bytesToWrite() > 0 && client->waitForBytesWritten()) {
                    }
                    client->close();
                }
            }
        }
    });
    m_port = port.get();
}

FakeSqs::FakeSqs(Script script)
    : m_script(std::move(script)), m_server([this](const std::string& received) { return answer(received); }) {}

std::vector<FakeSqs::Request> FakeSqs::requests(std::string_view action) {
    const std::scoped_lock lock(m_mutex);
    std::vector<Request> found;
    std::ranges::copy_if(m_requests, std::back_inserter(found),
                         [&](const Request& request) { return action.empty() || request.action == action; });
    return found;
}

FakeSqs::Response FakeSqs::batchAnswer(const Request& request,
                                       const std::function<std::string(const php::Value&)>& fault) {
    std::vector<std::string> successful;
    std::vector<std::string> failed;
    for (const php::Entry& entry : request.body["Entries"].entries) {
        const std::string members = fault(entry.value);
        (members.empty() ? successful : failed)
            .push_back(cat(R"({"Id": ")", entry.value["Id"].text, members.empty() ? "\"" : "\", ", members, '}'));
    }
    return {cat(R"({"Successful": [)", join(successful, ","), R"(], "Failed": [)", join(failed, ","), "]}")};
}

std::optional<std::string> FakeSqs::answer(const std::string& received) {
    const std::size_t blank = received.find("\r\n\r\n");
    const auto header = [&](const QString& pattern) {
        return QRegularExpression(pattern).match(toQString(received)).captured(1);
    };
    if (blank == notFound || received.size() < blank + 4 + header(u"Content-Length: (\\d+)"_qs).toUInt()) {
        return std::nullopt;
    }
    const Request request{header(u"AmazonSQS\\.(\\w+)"_qs).toStdString(), php::decodeJson(received.substr(blank + 4)),
                          received.substr(0, blank)};
    const std::scoped_lock lock(m_mutex);
    m_requests.push_back(request);
    const Response usual =
        request.action == "GetQueueAttributes"
            ? Response{R"({"Attributes": {"ApproximateNumberOfMessages": "0", "QueueArn": "arn:aws:sqs:r:1:dead"}})"}
            : batchAnswer(request, [](const php::Value&) { return ""; });
    const Response response = m_script ? m_script(request).value_or(usual) : usual;
    return cat("HTTP/1.1 ", response.status, " -\r\n", response.moreHeaders,
               "Connection: close\r\nContent-Length: ", response.body.size(), "\r\n\r\n", response.body);
}

} // namespace qs::test
