#include "project/location.h"
#include "project/ssh/destination.h"
#include "support/laravel.h"
#include "support/on_terminal.h"
#include "support/server.h"
#include "support/ssh_server.h"
#include "support/suite.h"

#include <QDir>

#include <csignal>

namespace qs::test {

class SshTest : public QObject {
    Q_OBJECT

    static SourceRequest through(const std::string& host, const std::string& target, Prompter ask = {}) {
        return {.location = SshLocation{host, target}.joined(), .ask = std::move(ask)};
    }

    static std::string failureOf(const SourceRequest& request) {
        return errorOf([&] { openSource(request); });
    }

    static std::string randomWord(Dice& dice) {
        std::string word;
        for (int length = dice.below(8) + 1; length > 0; --length) {
            word += dice.pick<const char*>(
                {"a", "é", " ", "'", "\"", "$x", "`", "\\", ";", "%41", "?", "#", "&", "-", "*", "@"});
        }
        return word;
    }

    static qsizetype socketFolders() {
        return QDir(qEnvironmentVariable("XDG_RUNTIME_DIR")).entryList({u"queuescope-ssh-*"_qs}).size();
    }

private Q_SLOTS:
    void aHostIsNeverAnOptionOrACommand() {
        for (const char* good : {"web1", "Prod_2", "deploy@10.0.0.5:2222", "ann@corp.test@bastion", "[::1]:22"}) {
            COMPARE_TEXT(ssh::Destination::parse(good).text(), good);
        }
        for (const char* bad :
             {"", "-oProxyCommand=x", "-l@h", "a b", "h;x", "$(x)", "h:0", "h:70000", "h\n", "u:hunter2@h"}) {
            const std::string error = errorOf([&] { ssh::Destination::parse(bad); });
            VERIFY_CONTAINS(error, "not valid");
            QVERIFY(!contains(error, "hunter2"));
        }
        COMPARE_TEXT(storableLocation("ssh://u:hunter2@Web1/srv"), "ssh://u@Web1/srv");
    }

    void anyWordSurvivesTheLocationAndTheShell() {
        Dice dice(9);
        std::string line = "printf '%s|'";
        std::string expected;
        for (int round = 0; round < 300; ++round) {
            const std::string word = randomWord(dice);
            const std::string target =
                dice.pick<std::string>({'/' + word, "~/" + word, "redis://h?prefix=a%26b", "mysql://u@h/db"});
            const SshLocation parts = SshLocation::of(storableLocation(SshLocation{"Ann@Web1:22", target}.joined()));
            COMPARE_TEXT(parts.host + parts.target, "Ann@Web1:22" + target);
            line += ' ' + shellQuoted(word);
            expected += word + '|';
        }
        COMPARE_TEXT(Process("sh", {"-c", line}).finish().out, expected);
    }

    void reachesADatabase_data() { addDriverRows(true); }
    void reachesADatabase() {
        QFETCH(const sql::Driver, driver);
        const SshServer sshd;
        const Laravel app("", driver);
        app.addFailures(2);
        const ResolvedSource source = openSource(through("web1", app.request.location));
        QVERIFY(source.remote);
        // The same address on two servers must not share a history.
        COMPARE_TEXT(source.location, app.source().location + " via web1");
        QCOMPARE(queuescope({"retry", app.request.location, "--ssh", "web1", "--all", "--yes"}).status, 0);
        COMPARE_TEXT(countsOf(source), "2 0 0 0 0");
        QCOMPARE(sshd.logins(), 2);
    }

    void tlsIsVerifiedOrRefused() {
        const SshServer sshd;
        const Laravel app("", sql::Driver::Postgres);
        Server& server = Server::of(sql::Driver::Postgres);
        server.stop();
        server.start(true);
        const std::string url = cat(app.request.location, "?sslmode=require&sslrootcert=", server.authority());
        COMPARE_TEXT(failureOf(through("web1", url)), "");
        VERIFY_CONTAINS(
            failureOf(through("web1", toQString(url).replace(u"@127.0.0.1"_qs, u"@localhost"_qs).toStdString())),
            "does not match host name");
        const RedisServer redis(RedisServer::Kind::Tls);
        COMPARE_TEXT(failureOf(through("web1", redis.url())), "");
        VERIFY_CONTAINS(failureOf(through("web1", cat("mysql://u@127.0.0.1:", freePort(), "/db?sslmode=require"))),
                        "cannot verify a certificate through a tunnel");
    }

    void reachesBrokersAndEveryNodeOfACluster() {
        const SshServer sshd;
        const BeanstalkServer beanstalk;
        const auto nodes = RedisServer::startCluster();
        for (const std::string& url : {beanstalk.url(), nodes.front()->url()}) {
            const BrokerDatabase database(url);
            // These hash tags are on three nodes.
            for (const char* name : {"a", "b", "c"}) {
                database.dispatch(
                    {scripted(name, "", url == beanstalk.url() ? "" : cat(R"("queue": "{)", name, "}\""))});
            }
            COMPARE_TEXT(countsOf(openSource(through("web1", url))), "3 0 0 0 0");
        }
        QCOMPARE(sshd.logins(), 2);
    }

    void aProjectIsReadAndWorkedOverOneLogin() {
        const SshServer sshd;
        const Laravel app("DB_QUEUE_RETRY_AFTER=321", sql::Driver::Mysql);
        app.dispatchInPhp({scripted("a"), scripted("secret", "", "", "EncryptedJob")});
        const std::string folder = app.file("it's $HOME");
        QVERIFY(QFile::link(toQString(app.file("")), toQString(folder)));
        const Words source{folder, "--ssh", "web1", "--php", phpBinary()};
        const auto run = [&](Words words) {
            words.insert(words.begin() + 1, source.begin(), source.end());
            return queuescope(words);
        };
        VERIFY_CONTAINS(run({"settings"}).out, "5 min 21 s");
        QCOMPARE(sshd.logins(), 1);
        VERIFY_CONTAINS(run({"show", "job", "2", "--json"}).out, R"("label":"secret")");
        VERIFY_CONTAINS(run({"work", "--stop-when-empty", "--concurrency", "1"}).err, "2 done");
        COMPARE_TEXT(app.runs(), "a secret");
        QCOMPARE(sshd.logins(), 3);
        VERIFY_CONTAINS(run({"status", "--no-php"}).err, "read through its PHP");
        VERIFY_CONTAINS(failureOf(through("web1", app.file("absent"))), "absent");
    }

    void aServersSqlitePathIsNeverOpenedHere() {
        const SshServer sshd;
        const Laravel app;
        VERIFY_CONTAINS(failureOf(through("web1", app.file(""))), "SQLite file cannot be opened through SSH");
    }

    void anUnknownHostKeyIsNeverAcceptedSilently() {
        const SshServer sshd;
        const RedisServer redis;
        sshd.configureClient("StrictHostKeyChecking no\nNoHostAuthenticationForLocalhost yes");
        writeFile(sshd.knownHosts(), "");
        VERIFY_CONTAINS(queuescope({"status", redis.url(), "--ssh", "web1"}).err, "host key is not known");
        const Words command{"connections", "test", redis.url(), "--ssh", "web1"};
        const Finished declined = queuescopeOnTerminal(command, {{"[y/N]", ""}});
        QCOMPARE(declined.status, 1);
        VERIFY_CONTAINS(declined.out, sshd.hostFingerprint());
        COMPARE_TEXT(cat(sshd.logins(), readFile(sshd.knownHosts())), "0");
        VERIFY_CONTAINS(queuescopeOnTerminal(command, {{"[y/N]", "y"}}).out, "Connected to Redis");
        QCOMPARE(queuescope(command).status, 0);
    }

    void aChangedHostKeyIsRefusedWithoutAQuestion() {
        const SshServer sshd;
        const RedisServer redis;
        sshd.configureClient("StrictHostKeyChecking no");
        sshd.trust("stranger");
        VERIFY_CONTAINS(failureOf(through("web1", redis.url(), [](auto&&...) { return "yes"; })),
                        "not the one in known_hosts");
        QCOMPARE(sshd.logins(), 0);
    }

    void eachFailureIsNamed() {
        const RedisServer redis;
        {
            const SshServer strict("AllowTcpForwarding no");
            VERIFY_CONTAINS(failureOf(through("web1", redis.url())), "does not allow that forwarding");
        }
        SshServer sshd;
        VERIFY_CONTAINS(failureOf(through("web1", cat("redis://127.0.0.1:", freePort()))),
                        "web1 cannot reach the server: Connection refused");
        sshd.configureClient("IdentityFile " + sshd.key("stranger"));
        VERIFY_CONTAINS(failureOf(through("web1", redis.url())), "The login was refused");
        sshd.configureClient("IdentityFile " + sshd.key("locked"));
        VERIFY_CONTAINS(failureOf(through("web1", redis.url())), "Enter passphrase");
        sshd.stop();
        VERIFY_CONTAINS(failureOf(through("web1", redis.url())), "Is sshd running");
    }

    void usesTheAgentAndAJumpHost() {
        const SshServer sshd;
        const RedisServer redis;
        const std::string socket = sshd.key("agent");
        const Process agent("ssh-agent", {"-D", "-a", socket});
        QTRY_COMPARE(Process("env", {"SSH_AUTH_SOCK=" + socket, "ssh-add", sshd.key("user")}).finish().status, 0);
        sshd.configureClient(
            cat("IdentityAgent ", socket, "\nIdentitiesOnly no\nControlPersist yes\nHost web1\nProxyJump bastion"));
        COMPARE_TEXT(failureOf(through("web1", redis.url())), "");
        QCOMPARE(sshd.logins(), 2);
        QVERIFY(sshd.masters().empty());
    }

    void logsInAgainWithoutAskingAgain() {
        SshServer sshd;
        const Laravel app("", sql::Driver::Postgres);
        app.dispatch({scripted("a")});
        sshd.configureClient("IdentityFile " + sshd.key("locked"));
        int questions = 0;
        const ResolvedSource source = openSource(through("web1", app.request.location, [&](auto&&...) {
            return std::string(++questions == 1 ? "wrong" : SshServer::passphrase);
        }));
        const auto trouble = [&] { return errorOf([&] { countsOf(source); }); };
        sshd.stop();
        kill(sshd.masters().at(0), SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(contains(trouble(), "refused. The tunnel is being reopened."), 30000);
        sshd.start();
        QTRY_VERIFY_WITH_TIMEOUT(trouble().empty(), 60000);
        COMPARE_TEXT(countsOf(source), "1 0 0 0 0");
        QCOMPARE(questions, 2);

        sshd.trust("stranger");
        kill(sshd.masters().at(0), SIGKILL);
        QTRY_VERIFY_WITH_TIMEOUT(contains(trouble(), "not the one in known_hosts. Open the source again"), 60000);
    }

    void endsWithTheProgramHoweverThatEnds() {
        const SshServer sshd;
        const RedisServer redis;
        Process watching(programPath(), {"status", redis.url(), "--ssh", "web1", "--watch", "--json"});
        QTRY_VERIFY_WITH_TIMEOUT(contains(watching.outputSoFar(), "queues"), 30000);
        QCOMPARE(sshd.masters().size(), 1U);
        watching.signal(SIGKILL);
        watching.finish();
        QTRY_VERIFY(sshd.masters().empty());
        QCOMPARE(socketFolders(), 1);
        QCOMPARE(queuescope({"status", redis.url(), "--ssh", "web1"}).status, 0);
        QCOMPARE(socketFolders(), 0);
    }
};

const bool sshSuite = registerSuite<SshTest>();

} // namespace qs::test

#include "ssh_test.moc"
