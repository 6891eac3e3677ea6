#include "php/json.h"
#include "stores/sql/drivers.h"
#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"

#include <csignal>

namespace qs::test {

class CommandTest : public QObject {
    Q_OBJECT

    static std::string complaint(const Words& arguments, const std::string& input = {}) {
        const Finished result = queuescope(arguments, input);
        return cat(result.status, ' ', result.err);
    }

private Q_SLOTS:
    void theSampleDrainsAndDoesRealWork() {
        const Database scratch;
        const std::string shop = scratch.file("my shop.sqlite");
        QCOMPARE(queuescope({"sample", shop}).status, 0);
        VERIFY_CONTAINS(complaint({"sample", shop}), "already exists");
        QCOMPARE(queuescope({"work", shop, "--stop-when-empty"}).status, 0);
        // On a slow machine a job that is backing off can outlast the others.
        QTRY_VERIFY_WITH_TIMEOUT(queuescope({"work", shop, "--stop-when-empty"}).status == 0 &&
                                     queryText(shop, "SELECT count(*) FROM jobs") == "0",
                                 30000);
        COMPARE_TEXT(queryText(shop, "SELECT name, pending_jobs, failed_jobs FROM job_batches ORDER BY name"),
                     "Export orders|0|0 Import newsletter.csv|2|2");
        COMPARE_TEXT(queryText(shop, "SELECT (SELECT count(*) FROM export_parts) AS parts, url FROM reports"),
                     "60|s3://shop-reports/sales-1");
        COMPARE_TEXT(queryText(shop, "SELECT subject FROM outbox WHERE recipient LIKE 'owner%' ORDER BY 1"),
                     "The export is ready The import has run The sales report is ready");
        COMPARE_TEXT(queryText(shop, "SELECT search_text FROM books WHERE id = 8"), "l'Île mystérieuse jules verne");
        COMPARE_TEXT(queryText(shop, "SELECT key FROM cache_locks"), "shop-cache-nightly-stock-sync");
    }

    void badSourcesGetAClearMessageAndStayAsTheyAre() {
        const Database database;
        const std::string missing = database.file("missing.sqlite");
        VERIFY_CONTAINS(complaint({"work", missing}), "1 queuescope: There is no file");
        QVERIFY(!QFile::exists(toQString(missing)));
        writeFile(database.file("notes.txt"), std::string(2000, 'x'));
        VERIFY_CONTAINS(complaint({"status", database.file("notes.txt")}), "is not an SQLite database");
        writeFile(database.file("empty.sqlite"), "");
        VERIFY_CONTAINS(complaint({"retry", database.file("empty.sqlite"), "1"}), "has no Laravel queue tables");
        COMPARE_TEXT(readFile(database.file("empty.sqlite")), "");
        QVERIFY(!contains(complaint({"status", "oracle://user:hunter2@127.0.0.1/db"}), "hunter2"));
    }

    void aReadOnlyFileCanBeWatchedButNotChanged() {
        const Database database;
        database.addFailures(1);
        QFile::setPermissions(toQString(database.path()), QFile::ReadOwner);
        QCOMPARE(queuescope({"failed", database.path(), "--json"}).rows().size(), 1U);
        VERIFY_CONTAINS(complaint({"retry", database.path(), "1"}), "is read-only");
        VERIFY_CONTAINS(complaint({"work", database.path()}), "is read-only");
    }

    void aLockedFileIsNamedAsSuch() {
        const Database database;
        const auto holder = sql::openSqlite(database.path(), Access::Write);
        holder->execute("BEGIN EXCLUSIVE");
        VERIFY_CONTAINS(complaint({"status", database.path()}), "is locked by another program");
    }

    void aBrokenRowHidesNoOther() {
        const Database database;
        database.dispatch({scripted("a"), scripted("b"), scripted("c"), scripted("d")});
        database.query("UPDATE jobs SET payload = substr(payload, 1, 80) WHERE id = 2");
        database.query("UPDATE jobs SET payload = replace(payload, 's:5:', 's:50:') WHERE id = 3");
        const std::vector<php::Value> rows = queuescope({"jobs", database.path(), "--json"}).rows();
        QCOMPARE(rows.size(), 4U);
        VERIFY_CONTAINS(rows[1]["problem"].text, "Invalid JSON");
        VERIFY_CONTAINS(rows[2]["problem"].text, "damaged at byte");
        QVERIFY(rows[2]["models"].isNull() && rows[3]["problem"].isNull());
        VERIFY_CONTAINS(queuescope({"show", database.path(), "job", "2"}).out, "The payload cannot be read");
    }

    void wrongUsageIsStatusTwo() {
        const Database database;
        database.addFailures(2);
        for (const Words& arguments :
             std::vector<Words>{{"status"},
                                {"stauts", "x"},
                                {"jobs", database.path(), "--limit", "many"},
                                {"jobs", database.path(), "--filter", "qeue:x"},
                                {"show", database.path(), "jbo", "1"},
                                {"retry", database.path()},
                                {"retry", database.path(), "1", "--all"},
                                {"delete", database.path(), "failed", "--all"},
                                {"--page", "nowhere"},
                                {"delete", database.path(), "failed", "--filter", " ", "--yes"}}) {
            VERIFY_CONTAINS(complaint(arguments), "2 queuescope: ");
        }
        VERIFY_CONTAINS(complaint({"retry", database.path(), "1", "--now", "5"}), "while --now is set");
        COMPARE_TEXT(database.query("SELECT count(*) FROM failed_jobs"), "2");
    }

    void retriesAndDeletesByIdUuidAndFilter() {
        const Database database;
        database.addFailures(5);
        COMPARE_TEXT(queuescope({"retry", database.path(), "--all", "--dry-run"}).out, "Would retry 5 failed jobs.\n");
        COMPARE_TEXT(
            queuescope({"retry", database.path(), "1", database.query("SELECT uuid FROM failed_jobs WHERE id = 2")})
                .out,
            "Retried 2 failed jobs.\n");
        VERIFY_CONTAINS(
            queuescope({"delete", database.path(), "failed", "--filter", "arg.label:f4", "--yes", "--json"}).out,
            R"({"action":"delete","dry_run":false,"done":1,"skipped":[],"warnings":[],"undo":")");
        VERIFY_CONTAINS(complaint({"delete", database.path(), "job", "2", "99"}), "1 queuescope: There is no job 99.");
        COMPARE_TEXT(database.query("SELECT id FROM failed_jobs UNION ALL SELECT 'job ' || id FROM jobs ORDER BY 1"),
                     "3 5 job 1");
    }

    void usersTextStaysTextInATerminal() {
        const Database database;
        QCOMPARE(queuescope({"dispatch", database.path()},
                            R"({"job": "A", "queue": "q\u001b[2J", "arguments": {"x\u0007": "\u001b]0;t\u009b"}})")
                     .status,
                 0);
        for (const Words& arguments : std::vector<Words>{{"status", database.path()},
                                                         {"jobs", database.path()},
                                                         {"show", database.path(), "job", "1"},
                                                         {"show", database.path(), "job", "1", "--json"}}) {
            const std::string out = queuescope(arguments).out;
            VERIFY_CONTAINS(out, "[2J");
            QVERIFY(out.find_first_of("\x1b\x07") == std::string::npos && !contains(out, "\xc2\x9b"));
        }
    }

    void decodesPayloadsAndBareValues() {
        const Database database;
        database.dispatch(
            {R"({"job": "App\\Ship", "arguments": {"protected:to": {"$model": "App\\User", "id": 4}, "kg": 1.5}})"});
        const php::Value decoded =
            queuescope({"decode", "--json"}, "\xef\xbb\xbf" + database.query("SELECT payload FROM jobs") + "\r\n")
                .rows()
                .at(0);
        COMPARE_TEXT(
            cat(decoded["name"].text, ' ', *decoded["data"]["kg"].toText(), ' ', decoded["models"]["0"]["path"].text),
            "App\\Ship 1.5 to");
        COMPARE_TEXT(queuescope({"decode"}, "a:1:{s:1:\"a\";b:1;}\n").out, "[1 item]\n  a: true\n");
        VERIFY_CONTAINS(complaint({"decode"}, "a:2:{i:0;N;"),
                        "1 queuescope: The serialized value is damaged at byte 11");
    }

    void anOptionsValueIsNeverTakenForTheCommand() {
        const Database database;
        database.addFailures(2);
        COMPARE_TEXT(queuescope({"--filter", "jobs", "failed", database.path(), "--json"}).err, "");
        for (const char* page : {"jobs", "failed", "batches", "locks"}) {
            Process window("env", {"-i", programPath(), "--page", page});
            VERIFY_CONTAINS(window.finish().err, "no display");
        }
    }

    void withNoDisplayItNamesTheCommands() {
        const Finished result =
            Process("env", {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM", programPath()}).finish();
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.err, "no display");
        VERIFY_CONTAINS(result.err, "status, doctor");
    }

    void aSignalLetsTheRunningJobFinish_data() {
        QTest::addColumn<int>("number");
        QTest::newRow("SIGINT") << SIGINT;
        QTest::newRow("SIGTERM") << SIGTERM;
    }

    void aSignalLetsTheRunningJobFinish() {
        QFETCH(int, number);
        const Database database;
        database.dispatch({R"({"job": "Slow"})", R"({"job": "Slow"})"});
        writeFile(database.file("h.json"),
                  R"({"Slow": {"command": ["sh", "-c", "touch started; until [ -e go ]; do sleep 0.02; done"]}})");
        Process worker(programPath(), {"work", database.path(), "--handlers", database.file("h.json")});
        QTRY_VERIFY(QFile::exists(toQString(database.file("started"))));
        worker.signal(number);
        QTRY_VERIFY(contains(worker.errorsSoFar(), "Stopping"));
        writeFile(database.file("go"), "");
        QCOMPARE(worker.finish().status, 0);
        COMPARE_TEXT(database.query("SELECT id, attempts, reserved_at FROM jobs"), "2|0|null");
    }
};

const bool commandSuite = registerSuite<CommandTest>();

} // namespace qs::test

#include "command_test.moc"
