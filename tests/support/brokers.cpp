#include "support/brokers.h"

#include "monitor/snapshot.h"
#include "stores/sqs/client.h"
#include "support/server.h"
#include "support/suite.h"

#include <QTcpSocket>
#include <QUrl>

namespace qs::test {
namespace {

std::string motoProgram() {
    return QFileInfo(toQString(programPath())).path().toStdString() + "/moto/bin/moto_server";
}

} // namespace

Daemon::Daemon() : m_port(freePort()) {}

void Daemon::start() {
    Words arguments = m_command;
    arguments.insert(arguments.begin(), "--pdeathsig=KILL");
    m_process = std::make_unique<Process>("setpriv", arguments, file(""));
    const auto listens = [&] {
        QTcpSocket probe;
        probe.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_port));
        return probe.waitForConnected();
    };
    if (!QTest::qWaitFor(listens, 60000)) {
        throw Error(cat(m_command.front(), " did not start; ./run test installs what the tests need. ",
                        m_process->errorsSoFar()));
    }
}

RedisServer::RedisServer(Kind kind) : m_kind(kind), m_busPort(freePort()) {
    m_command = {"redis-server", "--bind", "127.0.0.1",
                 "--save",       "",       "--logfile",
                 "log",          "--port", kind == Kind::Tls ? "0" : cat(port())};
    if (kind == Kind::Tls) {
        Process("openssl", certificateArguments(file("server.key"), authority())).finish();
        writeFile(file("users"), cat("user default off\nuser app on >", password, " ~app* +@all -@dangerous\n"));
        m_command.insert(m_command.end(), {"--tls-port", cat(port()), "--tls-cert-file", authority(), "--tls-key-file",
                                           file("server.key"), "--tls-auth-clients", "no", "--aclfile", file("users")});
    } else if (kind == Kind::ClusterNode) {
        m_command.insert(m_command.end(), {"--cluster-enabled", "yes", "--cluster-port", cat(m_busPort)});
    }
    start();
}

std::vector<std::unique_ptr<RedisServer>> RedisServer::startCluster() {
    std::vector<std::unique_ptr<RedisServer>> nodes;
    for (const auto& [first, last] : {std::pair{0, 5460}, {5461, 10'922}, {10'923, 16'383}}) {
        const RedisServer& node = *nodes.emplace_back(std::make_unique<RedisServer>(Kind::ClusterNode));
        node.cli({"CLUSTER", "ADDSLOTSRANGE", cat(first), cat(last)});
        node.cli({"CLUSTER", "MEET", "127.0.0.1", cat(nodes.front()->port()), cat(nodes.front()->m_busPort)});
    }
    const auto isUp = [](const auto& node) { return contains(node->cli({"CLUSTER", "INFO"}), "cluster_state:ok"); };
    if (!QTest::qWaitFor([&] { return std::ranges::all_of(nodes, isUp); }, 60000)) {
        throw Error("The cluster did not form.");
    }
    return nodes;
}

std::string RedisServer::cli(Words arguments) const {
    arguments.insert(arguments.begin(), {"-h", "127.0.0.1", "-p", cat(port())});
    return join(split(Process("redis-cli", arguments).finish().out, '\n'), " ");
}

std::string RedisServer::url() const {
    const std::string place = cat("127.0.0.1:", port(), "?prefix=app-");
    return m_kind == Kind::Tls ? cat("rediss://app:", QUrl::toPercentEncoding(toQString(password)).toStdString(), '@',
                                     place, "&sslrootcert=", authority())
                               : "redis://" + place;
}

std::string RedisServer::settings() const {
    return cat("REDIS_HOST=127.0.0.1\nREDIS_PORT=", port(), "\nREDIS_PREFIX=app-\n");
}

BeanstalkServer::BeanstalkServer() {
    m_command = {"beanstalkd", "-l", "127.0.0.1", "-p", cat(port())};
    start();
}

bool Moto::isInstalled() {
    return QFile::exists(toQString(motoProgram()));
}

Moto::Moto() {
    // Nobody reads its log of requests, which would fill the pipe.
    m_command = {"sh", "-c", R"(AWS_EC2_METADATA_DISABLED=true exec "$0" -H 127.0.0.1 -p "$1" >log 2>&1)",
                 motoProgram(), cat(port())};
    start();
}

php::Value Moto::call(std::string_view action, std::string_view request) const {
    const sqs::Address address{.endpoint = sqs::originOf(prefix()),
                               .region = "us-east-1",
                               .credentials = {"testing", "testing"},
                               .patience = std::chrono::minutes(1)};
    const std::stop_token never;
    return sqs::Client(address, never).call(action, php::decodeJson(request));
}

void Moto::createQueue(std::string_view name, std::string_view attributes) const {
    call("CreateQueue",
         cat(R"({"QueueName": ")", name, attributes.empty() ? "\"}" : cat(R"(", "Attributes": {)", attributes, "}}")));
}

void Moto::deleteAllQueues() const {
    const php::Value listed = call("ListQueues", R"({"MaxResults": 1000})");
    for (const php::Entry& queue : listed["QueueUrls"].entries) {
        call("DeleteQueue", cat(R"({"QueueUrl": ")", queue.value.text, "\"}"));
    }
}

std::string Moto::url(std::string_view queue) const {
    return sqsUrlAt(port(), queue);
}

std::string Moto::settings() const {
    return cat("SQS_PREFIX=", prefix(), "\nAWS_ACCESS_KEY_ID=testing\nAWS_SECRET_ACCESS_KEY=testing\n");
}

std::string sqsUrlAt(int port, std::string_view queue) {
    return cat("sqs+http://AKIDTEST:hush-hush@127.0.0.1:", port, "/123456789012/", queue, "?region=us-east-1");
}

BrokerDatabase::BrokerDatabase(const std::string& url, bool hasOwnCache) {
    request.location = cat(url, "&failed=", path());
    request.envFile = file(".env");
    request.laravelVersion = "12";
    writeFile(request.envFile, cat("CACHE_PREFIX=test-\nCACHE_STORE=", hasOwnCache ? "redis" : "database"));
}

Finished BrokerDatabase::run(Words arguments, const std::string& input) const {
    arguments.insert(arguments.begin() + 1, {request.location, "--env-file", request.envFile});
    return queuescope(arguments, input);
}

std::string countsOf(const Source& source) {
    const QueueCounts total = SnapshotTaker().take(*source.open(Access::Read)).total;
    return cat(total.ready, ' ', total.delayed, ' ', total.reserved, ' ', total.expired, ' ', total.failed);
}

std::vector<Job> allRows(JobList& list, const Scan& scan) {
    std::vector<Job> all;
    list.scan(scan, [&](std::vector<Job>& rows) {
        std::ranges::move(rows, std::back_inserter(all));
        return true;
    });
    return all;
}

std::string labelsOf(std::span<const Job> rows) {
    std::vector<std::string> labels;
    for (const Job& row : rows) {
        labels.push_back(readPayload(row.payload, {}).data()["label"].text);
    }
    return join(labels, " ");
}

} // namespace qs::test
