#include "app/sources.h"
#include "stores/sql/drivers.h"
#include "support/actions.h"
#include "support/laravel.h"
#include "support/suite.h"
#include "support/window.h"

#include <filesystem>

namespace qs::test {

/// What goes wrong around a program that is left open: each ends in a message or a recovery, with nothing lost.
class HardshipTest : public QObject {
    Q_OBJECT

    /// Runs a command that cannot make any file longer than it says, which to the program is a full disk.
    static Finished withFilesUpTo(std::uintmax_t bytes, Words command) {
        command.insert(command.begin(),
                       {"-c", cat("trap '' XFSZ; ulimit -f ", bytes / 512, R"(; exec "$@")"), "sh", programPath()});
        return Process("sh", command).finish();
    }

private Q_SLOTS:
    void init() { Preferences().clear(); }

    void onAFullDiskNothingIsLostOrHalfDone() {
        const Database database;
        database.addFailures(3000);
        database.query("VACUUM");
        const std::uintmax_t size = std::filesystem::file_size(database.path());
        const Finished retry = withFilesUpTo(size, {"retry", database.path(), "--all", "--yes"});
        QCOMPARE(retry.status, 1);
        VERIFY_CONTAINS(retry.err, "disk");
        const std::string rows = "SELECT count(*), count(DISTINCT payload ->> 'uuid') FROM (SELECT payload FROM jobs "
                                 "UNION ALL SELECT payload FROM failed_jobs)";
        COMPARE_TEXT(database.query(rows), "3000|3000");
        writeFile(database.file("work.json"), cat('[', join(std::vector(5000, scripted("a")), ","), ']'));
        VERIFY_CONTAINS(withFilesUpTo(size + 100'000, {"dispatch", database.path(), database.file("work.json")}).err,
                        "disk");
        COMPARE_TEXT(database.query(rows) + database.query("PRAGMA integrity_check"), "3000|3000ok");
        QCOMPARE(queuescope({"retry", database.path(), "--all", "--yes"}).status, 0);
    }

    void aFileThatIsReplacedOrMigratedIsFollowed() {
        const Database database;
        database.addFailures(2);
        Window window(openWithHandlers);
        window.openSource(database.request, PageId::Failed);
        QTRY_COMPARE(window.columnText("list", 0), "2,1");

        const Database other;
        other.addFailures(3);
        other.query("UPDATE failed_jobs SET exception = replace(exception, 'Broken', 'Other')");
        std::filesystem::rename(other.path(), database.path());
        QTRY_COMPARE_WITH_TIMEOUT(window.columnText("list", 0), "3,2,1", 20000);
        QTRY_VERIFY_WITH_TIMEOUT(!contains(window.columnText("causes", 2) + window.columnText("list", 2), "Broken"),
                                 20000);

        database.query("ALTER TABLE failed_jobs RENAME TO old_failures");
        QTRY_COMPARE_WITH_TIMEOUT(window.textOf("goFailed"), "Failed", 20000);
        database.query("ALTER TABLE old_failures ADD COLUMN tenant text DEFAULT 'acme'");
        database.query("ALTER TABLE old_failures RENAME TO failed_jobs");
        QTRY_COMPARE_WITH_TIMEOUT(window.textOf("goFailed"), "Failed3", 20000);
        QTRY_COMPARE_WITH_TIMEOUT(window.columnText("list", 0), "3,2,1", 20000);

        // The writer's connection is older than this column, which an undo must still bring back.
        window.clickRow("list", 0);
        window.click("delete");
        window.click("confirm");
        QTRY_COMPARE(window.textOf("banner"), "Deleted 1 failed job.");
        database.query("ALTER TABLE failed_jobs ADD COLUMN region text");
        database.query("UPDATE failed_jobs SET region = 'eu'");
        QTRY_COMPARE_WITH_TIMEOUT(window.columnText("list", 0), "2,1", 20000);
        window.clickRow("list", 0);
        window.click("delete");
        window.click("confirm");
        QTRY_COMPARE(database.query("SELECT count(*) FROM failed_jobs"), "1");
        QTRY_COMPARE(History(database.source()).entries(1).at(0).stateText(), "undoable");
        undoOn(database);
        COMPARE_TEXT(database.query("SELECT id, tenant, region FROM failed_jobs"), "1|acme|eu 2|acme|eu");
    }

    void theWindowClosesOverAServerThatHangs_data() { addDriverRows(true); }
    void theWindowClosesOverAServerThatHangs() {
        QFETCH(sql::Driver, driver);
        const Laravel app("", driver);
        app.addFailures(2);
        auto window = std::make_unique<Window>(openWithHandlers);
        window->openSource(app.request, PageId::Failed);
        QTRY_COMPARE(window->columnText("list", 0), "2,1");
        const auto blocker = sql::openDatabase(app.address, Access::Write);
        const auto block = [&] {
            blocker->execute("BEGIN");
            blocker->execute(driver == sql::Driver::Mysql ? "LOCK TABLES failed_jobs WRITE" : "LOCK TABLE failed_jobs");
        };
        block();
        QTRY_VERIFY_WITH_TIMEOUT(
            window->visible("troubleBanner") && contains(window->textOf("troubleBanner"), "has not answered"), 30000);
        blocker->execute(driver == sql::Driver::Mysql ? "UNLOCK TABLES" : "ROLLBACK");
        QTRY_VERIFY_WITH_TIMEOUT(!window->visible("troubleBanner"), 20000);
        block();
        window->click("retry");
        QTest::qWait(300);
        // This returns only when every thread has given up its query, since the lock is never released.
        QVERIFY(window->close());
        window.reset();
        blocker->execute(driver == sql::Driver::Mysql ? "UNLOCK TABLES" : "ROLLBACK");
        COMPARE_TEXT(app.query("SELECT count(*) FROM failed_jobs"), "2");
    }

    void aClockThatJumpsLosesAndRepeatsNoJob() {
        const auto offset = std::make_shared<std::atomic<Seconds>>(0);
        Database database;
        database.clock = [offset] { return systemTime() + *offset; };
        std::vector<std::string> work(40);
        std::ranges::generate(work, [number = 0]() mutable { return scripted(cat('j', number++), R"("sleep:30")"); });
        database.dispatch(work);
        {
            const std::jthread jumper([offset](const std::stop_token& stop) {
                for (Dice dice(4); !stop.stop_requested(); QTest::qSleep(20)) {
                    *offset = dice.pick({0, 3600, 86'400 * 40, 200, -3600});
                }
            });
            QTRY_VERIFY_WITH_TIMEOUT(database.work({.concurrency = 3}).error.empty() &&
                                         database.query("SELECT count(*) FROM jobs") == "0",
                                     60000);
        }
        const std::vector<std::string> runs = split(database.runs(), ' ');
        COMPARE_TEXT(cat(runs.size(), ' ', std::set(runs.begin(), runs.end()).size(), ' ',
                         database.query("SELECT count(*) FROM failed_jobs")),
                     "40 40 0");
    }

    void theWindowFollowsAClockThatJumps() {
        const auto offset = std::make_shared<std::atomic<Seconds>>(0);
        const Database database;
        database.dispatch({scripted("later", "", R"("delay": 600)")});
        Window window([offset](const SourceRequest& request, const std::stop_token&) {
            return OpenedSource{.request = request,
                                .source = openSource(request, [offset] { return systemTime() + *offset; })};
        });
        window.openSource(database.request, PageId::Jobs);
        QTRY_COMPARE(window.columnText("list", 3), "delayed");
        *offset = 3600;
        QTRY_COMPARE(window.columnText("list", 3), "ready");
        *offset = -3600;
        QTRY_COMPARE(window.columnText("list", 3), "delayed");
    }
};

const bool hardshipSuite = registerSuite<HardshipTest>();

} // namespace qs::test

#include "hardship_test.moc"
