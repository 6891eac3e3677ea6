#include "scale.h"

#include "app/sources.h"
#include "base/text.h"
#include "base/words.h"
#include "items/job_list_model.h"
#include "own_process.h"
#include "payload/outgoing.h"
#include "php/json.h"
#include "stores/sql/drivers.h"
#include "support/window.h"
#include "views/source_view.h"

#include <QApplication>
#include <QScrollBar>
#include <QTest>

namespace qs::bench {
namespace {

using namespace std::chrono_literals;

void say(const std::string& row, const std::string& figure) {
    std::puts(cat(row, '\t', figure).c_str());
}

/// The longest that the GUI thread went without answering, and in which step.
class StallMeter {
public:
    StallMeter() {
        m_timer.setTimerType(Qt::PreciseTimer);
        QObject::connect(&m_timer, &QTimer::timeout, [this] {
            m_longest = std::max(m_longest, {Steady::now() - std::exchange(m_last, Steady::now()), step});
        });
        m_timer.start(1);
    }

    std::string longest() const { return cat(words::elapsed(m_longest.first), " (", m_longest.second, ')'); }

    std::string step = "opening";

private:
    QTimer m_timer;
    Steady::time_point m_last = Steady::now();
    std::pair<Steady::duration, std::string> m_longest;
};

/// The longest that a writer has had to wait for SQLite's lock, while this lives.
class WriterWait {
public:
    explicit WriterWait(const std::string& path)
        : m_thread([this, path](const std::stop_token& stop) {
              for (const auto database = sql::openSqlite(path, Access::Write); !stop.stop_requested();
                   std::this_thread::sleep_for(50ms)) {
                  m_longest = std::max(m_longest.load(), timeOf([&] { database->execute("BEGIN EXCLUSIVE"); }));
                  database->execute("ROLLBACK");
              }
          }) {}

    Steady::duration longest() const { return m_longest; }

private:
    std::atomic<Steady::duration> m_longest{};
    std::jthread m_thread;
};

void until(const std::function<bool()>& condition) {
    for (const auto deadline = Steady::now() + 5min; !condition();
         QApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
        if (Steady::now() > deadline) {
            throw Error("The window did not get there.");
        }
    }
}

class WindowRun {
public:
    explicit WindowRun(const php::Value& orders)
        : m_orders(orders),
          m_scan(orders["scan"].number),
          m_request{.location = orders["location"].text,
                    .envFile = orders["envFile"].text,
                    .laravelVersion = orders["laravel"].text,
                    .phpCommand = orders["php"].text} {}

    void run() {
        m_window = std::make_unique<test::Window>(openWithHandlers);
        m_meter.emplace();
        m_window->openSource(m_request, PageId::Jobs);
        until([&] { return m_window->visible("list") && list().model()->rowCount() > 0; });
        m_window->repaint();
        say("Window: start to first rows",
            words::elapsed(Steady::now().time_since_epoch() - Steady::duration(m_orders["started"].number)));
        {
            const auto writer =
                m_orders["sqlite"].isString() ? std::make_unique<WriterWait>(m_orders["sqlite"].text) : nullptr;
            browseJobs();
            visitOtherPages();
            say("Window: longest stall", m_meter->longest());
            say("Longest wait of a writer meanwhile", writer ? words::elapsed(writer->longest()) : "");
        }
        m_meter.reset();
        m_window->click("goOverview");
        // The job that was added above has to be counted before the source is an unchanged one.
        Session& session = m_window->findChild<SourceView*>()->session();
        session.refresh();
        QEventLoop counted;
        QObject::connect(&session, &Session::updated, &counted, &QEventLoop::quit);
        counted.exec();
        runEventsFor(2s);
        const auto before = processorTime();
        runEventsFor(10s);
        say("Window: idle, of a core", words::rate(toSeconds(processorTime() - before) * 10) + '%');
        say("Window: most memory", words::size(memoryBytes("VmHWM")));
        m_window->click("goJobs");
        doctor().renew();
        model().reload();
        runEventsFor(100ms);
        say("Window: closing in the middle of a scan", words::elapsed(timeOf([&] {
                m_window->close();
                m_window.reset();
            })));
        weighOnWorker();
    }

private:
    TableView& list() { return m_window->find<TableView>("list"); }
    JobListModel& model() { return dynamic_cast<JobListModel&>(*list().model()); }
    Diagnostician& doctor() { return m_window->findChild<SourceView*>()->session().diagnostician(); }

    Steady::duration step(const std::string& name, const std::function<void()>& work) {
        m_meter->step = name;
        const auto took = timeOf(work);
        runEventsFor(20ms);
        return took;
    }

    void queueEmptyJobs(std::size_t count) const {
        const auto workspace = openSource(m_request).open(Access::Write);
        std::vector<std::string> payloads(count);
        std::vector<NewJob> jobs;
        for (std::string& payload : payloads) {
            payload = writePayload({php::Value::object("App\\Jobs\\Heartbeat")}, {.uuid = randomUuid()}, {});
            jobs.push_back({.queue = "default", .payload = payload, .availableAt = systemTime()});
        }
        workspace->transaction([&] { workspace->requireJobs().pushAll(jobs); });
    }

    void browseJobs() {
        say("Window: from there, the whole list",
            timesAsLong(step("listing", [&] { until([&] { return !model().isLoading(); }); }), m_scan));
        step("first diagnosis", [&] { until([&] { return doctor().latest() != nullptr; }); });
        std::vector<Steady::duration> frames;
        step("scrolling", [&] {
            for (std::int64_t jump = 0; jump < 200; ++jump) {
                const int row = static_cast<int>(jump * 7'368'787 % std::max(1, list().verticalScrollBar()->maximum()));
                list().verticalScrollBar()->setValue(row);
                until([&] { return model().rowAt(row) != nullptr; });
                frames.push_back(timeOf([&] { list().viewport()->repaint(); }));
                // Rows that are already loaded need no waiting, and this loop would count as one stall.
                QApplication::processEvents();
            }
        });
        std::ranges::sort(frames);
        say("Window: a frame after a jump, p99", words::elapsed(frames[frames.size() * 99 / 100]));
        step("select all", [&] {
            QTest::keyClick(&list(), Qt::Key_A, Qt::ControlModifier);
            m_window->repaint();
        });
        // A long list of a broker shows it only with its next whole read.
        if (m_request.phpCommand.empty() || model().rowCount() < 100'000) {
            say("Window: show a new job", words::elapsed(step("refresh", [&, before = model().rowCount()] {
                    const std::jthread dispatcher([this] { queueEmptyJobs(1); });
                    until([&] { return model().rowCount() > before; });
                })));
        }
        list().clearSelection();
        Steady::duration slowest{};
        for (const int column : {1, 2, 3, 4, 5, 0}) {
            slowest = std::max(slowest, step("sorting", [&] {
                                   list().sortByColumn(column, Qt::AscendingOrder);
                                   until([&] { return !model().isLoading(); });
                               }));
        }
        say("Window: the slowest sort", timesAsLong(slowest, m_scan));
        m_window->type("search", u"order-17-"_qs);
        say("Window: first hits of a search", words::elapsed(step("search", [&] {
                QTest::keyClick(m_window->visible("search"), Qt::Key_Return);
                until([&] { return model().rowCount() > 0; });
            })));
        until([&] { return !model().isLoading(); });
    }

    void visitOtherPages() {
        say("Window: failures by cause", words::elapsed(step("Failed", [&] {
                m_window->click("goFailed");
                until([&] { return model().rowCount() > 0; });
                m_window->clickRow("list", 0);
                until([&] {
                    return m_window->visible("summary") && m_window->find<TableView>("causes").model()->rowCount() > 0;
                });
            })));
        say("Window: a batch's members",
            timesAsLong(step("Batches",
                             [&] {
                                 m_window->click("goBatches");
                                 until([&] { return m_window->visible("waitingMembers"); });
                                 const auto& members =
                                     dynamic_cast<JobListModel&>(*m_window->find<TableView>("waitingMembers").model());
                                 until([&] { return !members.isLoading(); });
                             }),
                        m_scan));
        for (const char* page : {"Locks", "Problems", "Worker", "History", "Overview"}) {
            step(page, [&] {
                m_window->click(cat("go", page).c_str());
                runEventsFor(400ms);
            });
        }
        until([&] { return !doctor().progress(); });
    }

    /// The stock worker with the Jobs page open, and before and after it with that window closed.
    void weighOnWorker() {
        if (!m_orders["worker"].isTrue()) {
            return;
        }
        const auto jobsIn = [&](std::chrono::seconds length) {
            test::Process worker("sh",
                                 {"-c", R"(exec "$@" >worker.log)", "sh", test::phpBinary(), "artisan", "queue:work",
                                  "--sleep=0", cat("--max-time=", length.count())},
                                 m_orders["folder"].text);
            runEventsFor(length);
            worker.finish();
            return static_cast<double>(
                std::ranges::count(test::readFile(m_orders["folder"].text + "/worker.log"), '\n'));
        };
        queueEmptyJobs(m_request.phpCommand.empty() ? 60'000 : 300'000);
        double alone = jobsIn(15s);
        m_window = std::make_unique<test::Window>(openWithHandlers);
        m_window->openSource(m_request, PageId::Jobs);
        m_meter.emplace();
        until([&] { return m_window->visible("list") && !model().isLoading() && doctor().latest(); });
        m_meter.reset();
        const double watched = jobsIn(30s);
        m_window.reset();
        alone += jobsIn(15s);
        say("`queue:work` keeps, while watched", cat(std::lround(100 * watched / alone), '%'));
    }

    const php::Value& m_orders;
    Steady::duration m_scan;
    SourceRequest m_request;
    std::unique_ptr<test::Window> m_window;
    std::optional<StallMeter> m_meter;
};

} // namespace

void driveWindow(const std::string& orders) {
    WindowRun(php::decodeJson(orders)).run();
}

void timeWindow(const BusyApp& busy, const Record& record) {
    const SourceRequest& request = busy.request;
    php::JsonWriter orders;
    orders.beginObject()
        .key("location")
        .string(request.location)
        .key("envFile")
        .string(request.envFile)
        .key("laravel")
        .string(request.laravelVersion);
    orders.key("php")
        .string(request.phpCommand)
        .key("folder")
        .string(busy.app->file(""))
        .key("sqlite")
        .stringOrNull(busy.store == Store::Sqlite ? busy.app->path() : "");
    orders.key("worker")
        .boolean(busy.size.jobs == 1'000'000)
        .key("scan")
        .integer(timeProgram(*busy.app, busy.bareScan()).count());
    orders.key("started").integer(Steady::now().time_since_epoch().count()).endObject();
    QProcess child;
    child.start(QApplication::applicationFilePath(), {u"drive-window"_qs, toQString(orders.take())});
    if (!child.waitForFinished(-1) || child.exitStatus() != QProcess::NormalExit || child.exitCode() != 0) {
        throw Error(cat("The window's run failed: ", child.readAllStandardOutput().toStdString(),
                        child.readAllStandardError().toStdString()));
    }
    for (const std::string& line : split(child.readAllStandardOutput().toStdString(), '\n')) {
        if (const std::vector<std::string> fields = split(line, '\t'); fields.size() == 2) {
            record(fields[0], fields[1]);
        }
    }
}

} // namespace qs::bench
