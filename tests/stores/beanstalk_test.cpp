#include "stores/beanstalk/tubes.h"
#include "support/actions.h"
#include "support/brokers.h"
#include "support/suite.h"

#include <csignal>

namespace qs::test {

class BeanstalkTest : public QObject {
    Q_OBJECT

    struct Setting {
        BeanstalkServer server;
        BrokerDatabase app{server.url()};
        std::stop_token never;
        /// Another worker.
        beanstalk::Client other{{"127.0.0.1", server.port()}, Access::Write, never};
    };

private Q_SLOTS:
    void showsTheNextJobsAndKicksAndPauses() {
        Setting on;
        on.app.dispatch(
            {scripted("buried"), scripted("running"), scripted("ready"), scripted("delayed", "", R"("delay": 600)")});
        on.other.changeAll({"reserve-job 1", "bury 1 5", "reserve-job 2"});
        const php::Value tube = on.app.run({"queues", "--json"}).rows().at(0);
        COMPARE_TEXT(cat(tube["buried"].number, tube["reserved"].number, tube["next"]["buried"].number,
                         tube["next"]["ready"].number, tube["next"]["delayed"].number),
                     "11134");
        const auto workspace = on.app.workspace();
        const std::vector<Job> rows = allRows(*workspace->jobs());
        COMPARE_TEXT(labelsOf(rows), "buried running ready delayed");
        QCOMPARE(workspace->moment().stateOf(rows[1]), JobState::Reserved);
        VERIFY_CONTAINS(workspace->jobs()->removeAll({&rows[1], 1}).at(0), "A worker has it");
        QCOMPARE(on.other.read("stats-job 3").figure("reserves"), 0);

        QCOMPARE(on.app.run({"pause-tube", "default", "--for=600"}).status, 0);
        QCOMPARE(on.app.work().done, 0);
        VERIFY_CONTAINS(on.app.run({"pause-tube", "default", "--for=0"}).out, "Resumed");
        VERIFY_CONTAINS(on.app.run({"kick", "default"}).out, "Kicked 1 job");
        COMPARE_TEXT(countsOf(on.app.source()), "2 1 1 0 0");
        on.app.work({}, {.worker = {.tries = 3}});
        COMPARE_TEXT(on.app.runs(), "buried ready");
    }

    void aRestoredJobHasItsAttemptsAndItsState() {
        Setting on;
        on.app.dispatch({scripted("a")});
        on.other.changeAll({"reserve-job 1", "release 1 7 0", "reserve-job 1", "bury 1 7"});
        const auto workspace = on.app.workspace();
        const std::vector<Job> rows = allRows(*workspace->jobs());
        QVERIFY(workspace->jobs()->removeAll(rows).empty() && workspace->jobs()->restore(rows).empty());
        const beanstalk::Reply copy = on.other.read("stats-job 2");
        COMPARE_TEXT(cat(copy.text("state"), ' ', copy.figure("reserves"), ' ', copy.figure("pri")), "buried 2 7");
    }

    void jobsThatAnUndoCannotPutBackStaySaved() {
        Setting on;
        on.app.dispatch({batchOf({scripted("a"), scripted("b")})});
        QCOMPARE(on.app.run({"delete", "job", "--all", "--yes"}).status, 0);
        // This makes it refuse new jobs.
        on.server.signal(SIGUSR1);
        QTRY_VERIFY(on.other.read("stats").text("draining") == "true");
        const Finished refused = on.app.run({"undo"});
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.err, "2 jobs stay saved");

        on.server.stop();
        on.server.start();
        VERIFY_CONTAINS(on.app.run({"undo"}).out, "Restored 2 jobs");
        COMPARE_TEXT(labelsOf(allRows(*on.app.workspace()->jobs())), "a b");
        COMPARE_TEXT(on.app.query("SELECT pending_jobs FROM job_batches"), "2");
        VERIFY_CONTAINS(on.app.run({"undo"}).err, "nothing to undo");
    }

    void aKilledUndoGoesOnWithoutDoublingAJob() {
        Setting on;
        on.app.dispatch({scripted("a"), scripted("b"), scripted("c")});
        QCOMPARE(on.app.run({"delete", "job", "--all", "--yes"}).status, 0);
        const History history(on.app.source());
        {
            const auto log = history.changesOf(history.entryToUndo({}));
            log->mark(0, ChangeLog::State::Undoing);
            QVERIFY(on.app.workspace()->jobs()->restore(std::span<const Job>(log->read(0).removed).first(2)).empty());
        }
        QCOMPARE(undoOn(on.app).done, 1);
        COMPARE_TEXT(labelsOf(allRows(*on.app.workspace()->jobs())), "a b c");
    }

    void browsingIsBoundedAndCrossesGaps() {
        Setting on;
        const auto put = [&](std::size_t count) {
            on.other.changeAll(std::vector<std::string>(count, "put 1 0 60 2\r\n{}"));
        };
        on.app.dispatch({scripted("old")});
        on.other.change("use filler");
        put(25'000);
        on.app.dispatch({scripted("new")});
        const auto workspace = on.app.workspace();
        COMPARE_TEXT(labelsOf(allRows(*workspace->jobs(), {.queue = "default"})), "old new");
        const auto listed = std::ssize(allRows(*workspace->jobs(), {.detail = Detail::Columns}));
        QVERIFY(listed > 19'000 && listed <= beanstalk::browsedIds && !workspace->settings().unseenJobs.empty());
    }

    void aNameCannotPassForACommand() {
        Setting on;
        on.app.dispatch({scripted("a")});
        VERIFY_CONTAINS(errorOf([&] { on.app.dispatch({scripted("b", "", R"("queue": "x\r\ndelete 1")")}); }),
                        "cannot be the name");
        VERIFY_CONTAINS(errorOf([&] { on.app.dispatch({scripted("c"), scripted(std::string(70'000, 'x'))}); }),
                        "limit of 65,535 bytes");
        VERIFY_CONTAINS(on.app.run({"kick", "a b"}).err, "cannot be the name");
        COMPARE_TEXT(countsOf(on.app.source()), "1 0 0 0 0");
    }
};

const bool beanstalkSuite = registerSuite<BeanstalkTest>();

} // namespace qs::test

#include "beanstalk_test.moc"
