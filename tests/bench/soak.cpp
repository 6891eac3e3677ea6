#include "scale.h"

#include "app/sources.h"
#include "base/text.h"
#include "base/words.h"
#include "own_process.h"
#include "support/window.h"

namespace qs::bench {

void soak(std::chrono::minutes length) {
    using namespace std::chrono_literals;
    printRow({"Minutes of window, traffic and worker", "Memory", "Open files"});
    printRow({"---", "---", "---"});
    test::Window window(openWithHandlers);
    window.openSource({});
    const auto started = Steady::now();
    for (auto mark = 5min; mark <= length; mark += 5min) {
        while (Steady::now() - started < mark) {
            for (const char* page :
                 {"goOverview", "goJobs", "goFailed", "goBatches", "goLocks", "goProblems", "goWorker", "goHistory"}) {
                window.click(page);
                runEventsFor(1500ms);
                if (auto* list = qobject_cast<TableView*>(window.visible("list"))) {
                    list->selectRow(0);
                }
                runEventsFor(1000ms);
            }
        }
        printRow({cat(mark.count()), words::size(memoryBytes("VmRSS")), cat(openFiles())});
    }
    std::puts("");
}

} // namespace qs::bench
