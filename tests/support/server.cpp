#include "support/server.h"

#include "base/error.h"
#include "base/text.h"
#include "stores/sql/drivers.h"
#include "support/suite.h"

#include <QDir>
#include <QTcpServer>
#include <QUrl>

#include <unistd.h>

#include <csignal>

namespace qs::test {
namespace {

constexpr std::string_view serverPassword = "p@ss:w/rd#1";

std::map<sql::Driver, std::unique_ptr<Server>>& runningServers() {
    static std::map<sql::Driver, std::unique_ptr<Server>> servers;
    return servers;
}

std::string postgresProgram(std::string_view name) {
    const QStringList versions = QDir(u"/usr/lib/postgresql"_qs).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    return versions.isEmpty() ? std::string(name)
                              : cat("/usr/lib/postgresql/", versions.last().toStdString(), "/bin/", name);
}

} // namespace

int freePort() {
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    return probe.serverPort();
}

Words certificateArguments(const std::string& keyFile, const std::string& certificateFile) {
    return {"req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:prime256v1",
            "-nodes",
            "-subj",
            "/CN=127.0.0.1",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            keyFile,
            "-out",
            certificateFile};
}

Server& Server::of(sql::Driver driver) {
    auto& server = runningServers()[driver];
    server = server ? std::move(server) : std::make_unique<Server>(driver);
    return *server;
}

void Server::stopAll() {
    runningServers().clear();
}

Server::Server(sql::Driver driver) : m_driver(driver), m_port(freePort()) {
    if (geteuid() == 0) {
        Process("chown", {"nobody", file("")}).finish();
    }
    Words certify = certificateArguments(file("server.key"), authority());
    certify.insert(certify.begin(), "openssl");
    runAsOwner(certify);
    if (driver == sql::Driver::Mysql) {
        runAsOwner({"mariadb-install-db", "--no-defaults", "--datadir=" + file("data"),
                    "--auth-root-authentication-method=normal", "--skip-test-db", "--skip-name-resolve"});
    } else {
        runAsOwner({postgresProgram("initdb"), "--no-sync", "--username=root", "--auth-local=trust",
                    "--auth-host=scram-sha-256", "--encoding=UTF8", "--locale=C.UTF-8", file("data")});
    }
    start();
    const auto connection = sql::openDatabase(administrator(), Access::Write);
    if (driver == sql::Driver::Mysql) {
        connection->execute(cat("GRANT ALL ON *.* TO app@'127.0.0.1' IDENTIFIED BY '", serverPassword, '\''));
    } else {
        connection->execute(cat("CREATE USER app SUPERUSER PASSWORD '", serverPassword, '\''));
    }
}

Server::~Server() {
    stop();
}

sql::Address Server::createDatabase() {
    const std::string name = cat("app", ++m_databases);
    sql::openDatabase(administrator(), Access::Write)->execute("CREATE DATABASE " + name);
    return {.driver = m_driver,
            .database = name,
            .host = "127.0.0.1",
            .port = m_port,
            .user = "app",
            .password = std::string(serverPassword)};
}

std::string Server::urlOf(const sql::Address& address) {
    return cat(address.driver == sql::Driver::Mysql ? "mysql://" : "pgsql://", address.user, ':',
               QUrl::toPercentEncoding(toQString(address.password)).toStdString(), '@', address.host, ':', address.port,
               '/', address.database);
}

std::string Server::socket() const {
    return file(m_driver == sql::Driver::Mysql ? "mysql.sock" : "");
}

void Server::start(bool withTls) {
    const bool mysql = m_driver == sql::Driver::Mysql;
    Words command =
        mysql
            ? Words{"/usr/sbin/mariadbd",        "--no-defaults",
                    "--datadir=" + file("data"), "--bind-address=127.0.0.1",
                    cat("--port=", m_port),      "--socket=" + socket(),
                    "--skip-name-resolve",       "--log-error=" + file("log")}
            : Words{
                  postgresProgram("postgres"), "-D", file("data"), "-h", "127.0.0.1", "-p", cat(m_port), "-k", socket(),
                  "--log_min_messages=panic"};
    if (withTls) {
        command.insert(command.end(), {"--ssl=on", (mysql ? "--ssl-cert=" : "--ssl_cert_file=") + authority(),
                                       (mysql ? "--ssl-key=" : "--ssl_key_file=") + file("server.key")});
    }
    m_process = std::make_unique<Process>("setpriv", asOwner(command), file(""));
    std::string trouble;
    const auto answers = [&] {
        return (trouble = errorOf([&] { sql::openDatabase(administrator(), Access::Read)->scalar("SELECT 1"); }))
            .empty();
    };
    if (!QTest::qWaitFor(answers, 60000)) {
        throw Error(cat("The server did not start: ", trouble, m_process->errorsSoFar(), readFile(file("log"))));
    }
}

void Server::stop() {
    if (m_process) {
        // For PostgreSQL this is the shutdown that does not wait for its clients.
        m_process->signal(m_driver == sql::Driver::Mysql ? SIGTERM : SIGINT);
        std::exchange(m_process, nullptr)->finish();
    }
}

std::string Server::file(std::string_view name) const {
    return m_folder.filePath(toQString(name)).toStdString();
}

void Server::runAsOwner(const Words& command) const {
    if (const Finished result = Process("setpriv", asOwner(command), file("")).finish(); result.status != 0) {
        throw Error(cat(command.front(), " failed; ./run test installs what the tests need. ", result.out, result.err));
    }
}

/// The arguments for setpriv. Neither server runs as root.
Words Server::asOwner(Words command) {
    command.insert(command.begin(), "--pdeathsig=KILL");
    if (geteuid() == 0) {
        command.insert(command.begin(), {"--reuid=nobody", "--regid=nogroup", "--clear-groups"});
    }
    return command;
}

sql::Address Server::administrator() const {
    return {.driver = m_driver,
            .database = m_driver == sql::Driver::Mysql ? "mysql" : "postgres",
            .port = m_port,
            .socket = socket(),
            .user = "root"};
}

} // namespace qs::test
