#include "bench.h"

#include "app/sources.h"
#include "base/text.h"
#include "base/words.h"
#include "items/job_list_model.h"
#include "support/window.h"

#include <QApplication>
#include <QScrollBar>
#include <QTest>

namespace qs::bench {
namespace {

/// The longest that the GUI thread went without answering, while this lives.
class StallMeter {
public:
    StallMeter() {
        m_timer.setTimerType(Qt::PreciseTimer);
        QObject::connect(&m_timer, &QTimer::timeout, [this] {
            m_longest = std::max(m_longest, Steady::now() - std::exchange(m_last, Steady::now()));
        });
        m_timer.start(1);
    }

    Steady::duration longest() const { return m_longest; }

private:
    QTimer m_timer;
    Steady::time_point m_last = Steady::now();
    Steady::duration m_longest{};
};

void until(const std::function<bool()>& condition) {
    for (const auto deadline = Steady::now() + std::chrono::minutes(2); !condition();
         QApplication::processEvents(QEventLoop::WaitForMoreEvents)) {
        if (Steady::now() > deadline) {
            throw Error("The window did not get there.");
        }
    }
}

void measure(const std::string& what, const std::function<void()>& work) {
    const StallMeter meter;
    const auto took = timeOf(work);
    QTest::qWait(20);
    printRow({what, words::elapsed(took), words::elapsed(meter.longest())});
}

void scrollAtRandom(TableView& list) {
    const StallMeter meter;
    const auto& model = dynamic_cast<const TableModel&>(*list.model());
    std::vector<Steady::duration> frames;
    for (std::int64_t step = 0; step < 200; ++step) {
        const int row = static_cast<int>(step * 7'368'787 % std::max(1, list.verticalScrollBar()->maximum()));
        list.verticalScrollBar()->setValue(row);
        until([&] { return model.rowAt(row) != nullptr; });
        frames.push_back(timeOf([&] { list.viewport()->repaint(); }));
        // Rows that are already loaded need no waiting, and this loop would count as one stall.
        QApplication::processEvents();
    }
    std::ranges::sort(frames);
    printRow({"A frame after a jump to a random place, p99", words::elapsed(frames[frames.size() * 99 / 100]),
              words::elapsed(meter.longest())});
}

} // namespace

void timeWindow(const test::Laravel& app) {
    printRow({"Window", "Time", "Longest stall"});
    printRow({"---", "---", "---"});
    test::Window window(openWithHandlers);
    const auto list = [&]() -> TableView& { return window.find<TableView>("list"); };
    const auto model = [&]() -> JobListModel& { return dynamic_cast<JobListModel&>(*list().model()); };
    measure("Open, to the first rows on screen", [&] {
        window.openSource(app.request, PageId::Jobs);
        until([&] { return window.visible("list") && model().rowCount() > 0; });
        window.repaint();
    });
    measure("From there to the whole list and the counts",
            [&] { until([&] { return !model().isLoading() && window.textOf("goJobs") != "Jobs"; }); });
    scrollAtRandom(list());
    measure("Select all", [&] {
        QTest::keyClick(&list(), Qt::Key_A, Qt::ControlModifier);
        window.repaint();
    });
    measure("Show a new job, with all selected", [&, before = model().rowCount()] {
        app.dispatch({test::scripted("new")});
        until([&] { return model().rowCount() > before; });
    });
    list().clearSelection();
    for (const int column : {5, 1}) {
        measure("Sort by " + model().headerData(column, Qt::Horizontal, Qt::DisplayRole).toString().toStdString(), [&] {
            list().sortByColumn(column, Qt::AscendingOrder);
            until([&] { return !model().isLoading(); });
        });
    }
    list().sortByColumn(0, Qt::AscendingOrder);
    measure("Search, text in 1 job of 40", [&] {
        window.type("search", u"order-17"_qs);
        QTest::keyClick(window.visible("search"), Qt::Key_Return);
        until([&] { return !model().isLoading(); });
    });
    measure("Switch to Failed and inspect a row", [&] {
        window.click("goFailed");
        until([&] { return model().rowCount() > 0; });
        window.clickRow("list", 0);
        until([&] { return window.visible("summary") != nullptr; });
    });
    std::puts("");
}

} // namespace qs::bench
