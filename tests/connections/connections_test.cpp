#include "connections/config_folder.h"
#include "connections/connections_file.h"
#include "connections/saved.h"
#include "connections/secrets.h"
#include "project/location.h"
#include "support/keychain.h"
#include "support/laravel.h"
#include "support/on_terminal.h"
#include "support/server.h"
#include "support/suite.h"

#include <QDirIterator>
#include <QUrl>

namespace qs::test {

class ConnectionsTest : public QObject {
    Q_OBJECT

    static std::string listFile() { return configFolder() + "/connections.json"; }

    static std::string everythingUnder(const QString& folder) {
        std::string bytes;
        for (QDirIterator files(folder, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); files.hasNext();) {
            bytes += readFile(files.next().toStdString());
        }
        return bytes;
    }

    static std::string encoded(const std::string& text) {
        return QUrl::toPercentEncoding(toQString(text)).toStdString();
    }

private Q_SLOTS:
    void init() { QFile::remove(toQString(listFile())); }

    void aNameWorksAsSourceUntilItIsRemoved() {
        const Database database;
        database.addFailures(2);
        QCOMPARE(queuescope({"connections", "add", "Café shop", database.path(), "--colour", "teal"}).status, 0);
        VERIFY_CONTAINS(queuescope({"connections"}).out, "Café shop  teal    read-write  " + database.path());
        VERIFY_CONTAINS(queuescope({"connections", "test", "café shop"}).out, "Connected to SQLite");
        QCOMPARE(queuescope({"delete", "Café shop", "failed", "1"}).status, 0);
        QCOMPARE(queuescope({"failed", "@Café shop", "--json"}).rows().size(), 1U);
        // The history is the database's, however that is named.
        QCOMPARE(queuescope({"undo", database.path()}).status, 0);
        QCOMPARE(QFile::permissions(toQString(listFile())) & (QFile::ReadGroup | QFile::ReadOther),
                 QFile::Permissions());
        QCOMPARE(queuescope({"connections", "remove", "Café shop"}).status, 0);
        VERIFY_CONTAINS(queuescope({"status", "@Café shop"}).err, "There is no saved connection");
    }

    void refusesWhatCannotBeSaved() {
        const Database database;
        QCOMPARE(queuescope({"connections", "add", "shop", database.path()}).status, 0);
        for (const auto& [arguments, cause] : std::initializer_list<std::pair<Words, const char*>>{
                 {{"SHOP", database.path()}, "already"},
                 {{"a/b", database.path()}, "no slash"},
                 {{"b", database.file("absent")}, "no such file"},
                 {{"b", database.path(), "--colour", "mauve"}, "no colour"},
                 {{"b", database.path(), "--ask-key"}, "key"},
                 {{"b", "mysql://u:123#hunter2@127.0.0.1/db"}, "not valid"},
                 {{"b", "ssh://u:hunter2@web1/srv"}, "not valid"}}) {
            Words words{"connections", "add"};
            words.insert(words.end(), arguments.begin(), arguments.end());
            const std::string said = queuescope(words, "hunter2\n").err;
            VERIFY_CONTAINS(said, cause);
            QVERIFY(!contains(said, "hunter2"));
        }
        QCOMPARE(savedConnections().size(), 1U);
    }

    void aNameThatIsAlsoAPathIsNeverGuessed() {
        const Database database;
        const Database other;
        saveConnection({.location = other.path(), .saved = {.name = "queue.sqlite"}});
        const auto test = [&](const char* source) {
            const Finished run = Process(programPath(), {"connections", "test", source}, database.file("")).finish();
            return run.out + run.err;
        };
        VERIFY_CONTAINS(test("queue.sqlite"), "both a saved connection and a path");
        VERIFY_CONTAINS(test("./queue.sqlite"), database.path());
        VERIFY_CONTAINS(test("@queue.sqlite"), other.path());
        writeFile(listFile(), "{");
        VERIFY_CONTAINS(test("queue.sqlite"), database.path());
    }

    void readOnlyStopsEveryWriter() {
        const Database database;
        database.addFailures(1);
        database.dispatch({scripted("a")});
        saveConnection({.location = database.path(), .readOnly = true, .saved = {.name = "prod"}});
        writeFile(database.file("handlers.json"), R"({"App\\Jobs\\ScriptedJob": {"command": ["true"]}})");
        const std::string before = readFile(database.path());
        for (const Words& command : std::initializer_list<Words>{
                 {"retry", "prod", "1"},
                 {"delete", "prod", "job", "1"},
                 {"clear", "prod", "default", "--yes"},
                 {"pause", "prod", "default"},
                 {"restart", "prod"},
                 {"dispatch", "prod"},
                 {"work", "prod", "--stop-when-empty", "--handlers", database.file("handlers.json")},
                 {"retry", database.path(), "1", "--read-only"}}) {
            const Finished run = queuescope(command, scripted("b"));
            VERIFY_CONTAINS(run.err, "read-only");
            QCOMPARE(run.status, 1);
        }
        QCOMPARE(queuescope({"retry", "prod", "1", "--dry-run"}).status, 0);
        QVERIFY(readFile(database.path()) == before);
    }

    void secretsLiveInTheKeychainAlone() {
        const Keychain keychain;
        const Laravel app("", sql::Driver::Postgres);
        app.dispatchInPhp({scripted("hidden", "", "", "EncryptedJob")});
        const std::string key = toBase64(std::string(32, 'k'));
        COMPARE_TEXT(
            queuescope({"connections", "add", "prod", app.request.location, "--ask-key"}, cat("base64:", key, '\n'))
                .err,
            "Saved \"prod\".\n");
        QCOMPARE(keychain.size(), 2);
        VERIFY_CONTAINS(queuescope({"show", "prod", "job", "1", "--json"}).out, R"("label":"hidden")");
        const std::string exposed = everythingUnder(qEnvironmentVariable("XDG_CONFIG_HOME")) +
                                    queuescope({"connections", "--json"}).out + queuescope({"settings", "prod"}).out;
        VERIFY_CONTAINS(exposed, "pgsql://app@127.0.0.1");
        for (const std::string& secret : {app.address.password, encoded(app.address.password), key}) {
            QVERIFY(!contains(exposed, secret));
        }
        QCOMPARE(queuescope({"connections", "remove", "prod"}).status, 0);
        QCOMPARE(keychain.size(), 0);
    }

    void withoutAKeychainThePasswordIsAskedForEachTime() {
        const Laravel app("", sql::Driver::Postgres);
        VERIFY_CONTAINS(queuescope({"connections", "add", "prod", app.request.location}).err, "asked for each time");
        VERIFY_CONTAINS(queuescope({"status", "prod"}).err, "no terminal to ask on");
        const Words command{"connections", "test", "prod"};
        const Finished right = queuescopeOnTerminal(command, {{"Enter the password: ", app.address.password}});
        VERIFY_CONTAINS(right.out, "Connected to PostgreSQL");
        QVERIFY(!contains(right.out, app.address.password));
        const Finished wrong = queuescopeOnTerminal(command, {{"Enter the password: ", "hunter2"}});
        VERIFY_CONTAINS(wrong.out, "password authentication failed");
        QVERIFY(!contains(wrong.out, "hunter2"));
    }

    void anySecretIsWithheldAndComesBackWhole() {
        Dice dice(4);
        for (int round = 0; round < 300; ++round) {
            const auto secret = [&] {
                std::string text = "SECRET";
                for (int length = dice.below(6); length > 0; --length) {
                    text += dice.pick<const char*>({"@", "/", "#", "?", "%", "%41", "&", "=", "+", " ", ":", "é"});
                }
                return text;
            };
            const NamedSecrets all{{"password", secret()}, {"token", secret()}, {"failed-password", secret()}};
            const std::string password = encoded(all.at("password"));
            const std::string tables = cat("mysql://u:", encoded(all.at("failed-password")), "@db/shop");
            SourceRequest request{.location = cat(dice.oneIn(2) ? cat("redis://u:", password, "@h?")
                                                                : cat("redis://h?password=", password, '&'),
                                                  "token=", encoded(all.at("token")), "&failed=", encoded(tables))};
            QVERIFY(withholdSecrets(request) == all);
            QVERIFY2(!contains(connectionJson(request), "SECRET"), request.location.c_str());
            for (const auto& [name, value] : all) {
                supplySecret(request, name, value);
            }
            QVERIFY(request.withheld.empty());
            QVERIFY(withholdSecrets(request) == all);
        }
    }

    void readsFormatOneAndLeavesANewerFileAlone() {
        const Database database;
        makeConfigFolder();
        writeFile(listFile(),
                  R"({"format": 1, "connections": [{"id": "1", "name": "prod", "colour": "red", "read_only": true,
            "source": "mysql://app@db/shop", "cache_prefix": "", "table_prefix": null, "use_php": true, "secrets": ["password"]}]})");
        const SourceRequest read = resolveSavedName({.location = "prod", .connection = "other"});
        COMPARE_TEXT(cat(read.location, ' ', read.saved.colour, ' ', read.connection), "mysql://app@db/shop red other");
        QVERIFY(read.readOnly && read.cachePrefix == "" && !read.tablePrefix && read.withheld.contains("password"));
        const std::string newer = R"({"format": 2})";
        writeFile(listFile(), newer);
        VERIFY_CONTAINS(queuescope({"connections", "add", "b", database.path()}).err, "format is not known");
        COMPARE_TEXT(readFile(listFile()), newer);
    }
};

const bool connectionsSuite = registerSuite<ConnectionsTest>();

} // namespace qs::test

#include "connections_test.moc"
