#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"

namespace qs::test {

/// What the commands do on a terminal, on a pipe, and for other programs.
class TerminalTest : public QObject {
    Q_OBJECT

    /// Runs in the database's folder, with the program as "$Q".
    static Finished shell(const Database& database, const Words& launcher, const Words& settings = {}) {
        Words words{"-u", "NO_COLOR", "TERM=xterm", "SHELL=/bin/sh", "Q=" + programPath(), "DB=" + database.path()};
        words.insert(words.end(), settings.begin(), settings.end());
        words.insert(words.end(), launcher.begin(), launcher.end());
        return Process("env", words, database.file("")).finish();
    }

    static std::string onTerminal(const Database& database, const std::string& line, const Words& settings = {}) {
        return shell(database, {"script", "--quiet", "--command", line, "/dev/null"}, settings).out;
    }

private Q_SLOTS:
    void colourIsForTerminalsThatWantIt() {
        const Database database;
        database.addFailures(1);
        const std::string status = R"("$Q" status "$DB")";
        VERIFY_CONTAINS(onTerminal(database, status), "\x1b[31m1\x1b[0m");
        for (const std::string& plain :
             {onTerminal(database, status, {"NO_COLOR=1"}), onTerminal(database, status, {"TERM=dumb"}),
              onTerminal(database, status + " | cat")}) {
            VERIFY_CONTAINS(plain, "default");
            QVERIFY(!contains(plain, "\x1b"));
        }
    }

    void aProgressBarGivesWayToTheResult() {
        const Database database;
        database.addFailures(3000);
        const std::string exported = onTerminal(database, R"("$Q" export "$DB" failed --output all.csv)");
        VERIFY_CONTAINS(exported, "%  Exporting");
        VERIFY_CONTAINS(exported, "\r\x1b[KWrote 3,000 failed jobs");
        COMPARE_TEXT(queuescope({"retry", database.path(), "--all", "--dry-run"}).err, "");
        const std::string retried = onTerminal(database, R"("$Q" retry "$DB" --all --yes)");
        VERIFY_CONTAINS(retried, "░");
        VERIFY_CONTAINS(retried, " of 3,000 failed jobs");
        QVERIFY(retried.ends_with("\r\x1b[KRetried 3,000 failed jobs.\r\n"));
    }

    void aClosedPipeEndsACommandQuietly() {
        const Database database;
        database.addFailures(2000);
        for (const char* trap : {"", "trap '' PIPE;"}) {
            for (const char* command :
                 {R"(failed "$DB" --json)", R"(export "$DB" failed)", R"(status "$DB" --watch --json)"}) {
                const Finished result = shell(
                    database, {"bash", "-c", cat(trap, R"("$Q" )", command, " | head -c 1; echo ${PIPESTATUS[0]}")});
                COMPARE_TEXT(result.out + result.err, "{141\n");
            }
        }
        VERIFY_CONTAINS(shell(database, {"bash", "-c", R"("$Q" status "$DB" > /dev/full)"}).err,
                        "could not be written");
    }

    void aWorkerOutlivesItsReader() {
        const Database database;
        database.dispatch(std::vector<std::string>(30, R"({"job": "Quick"})"));
        writeFile(database.file("h.json"), R"({"Quick": {"command": ["true"]}})");
        const Finished result =
            shell(database, {"bash", "-c",
                             R"("$Q" work "$DB" --handlers h.json --stop-when-empty | true; echo ${PIPESTATUS[0]})"});
        COMPARE_TEXT(result.out + database.query("SELECT count(*) FROM jobs"), "0\n0");
    }

    void prometheusGetsTheFiguresOfStatus() {
        const Database database;
        database.dispatch({R"({"job": "A", "queue": "a \"b\\"})", R"({"job": "A", "queue": "x\ny", "delay": 600})",
                           R"({"job": "A", "queue": "x\ty"})"});
        database.query("UPDATE jobs SET available_at = 100 WHERE id = 1");
        database.addFailures(2);
        const std::string text = queuescope({"status", database.path(), "--prometheus", "--now", "160"}).out;
        const std::string source = cat("{source=\"", database.source().name, '"');
        VERIFY_CONTAINS(text, "# TYPE queuescope_jobs gauge\nqueuescope_jobs" + source +
                                  ",queue=\"a \\\"b\\\\\",state=\"ready\"} 1\n");
        VERIFY_CONTAINS(text, "queuescope_oldest_wait_seconds" + source + ",queue=\"a \\\"b\\\\\"} 60\n");
        VERIFY_CONTAINS(text, ",queue=\"x%0Ay\",state=\"delayed\"} 1\n");
        VERIFY_CONTAINS(text, "queuescope_failed_jobs" + source + ",queue=\"default\"} 2\n");
        VERIFY_CONTAINS(text, "# TYPE queuescope_failures_total counter\nqueuescope_failures_total" + source + "} 2\n");
        std::set<std::string> series;
        for (const std::string& line : split(text, '\n')) {
            QVERIFY2(line.starts_with('#') || series.insert(line.substr(0, line.rfind(' '))).second, line.c_str());
        }
        QCOMPARE(queuescope({"status", database.path(), "--prometheus", "--json"}).status, 2);
    }
};

const bool terminalSuite = registerSuite<TerminalTest>();

} // namespace qs::test

#include "terminal_test.moc"
