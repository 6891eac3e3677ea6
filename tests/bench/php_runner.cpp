#include "bench.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

#include <unistd.h>

#include <algorithm>

namespace qs::bench {
namespace {

using test::Laravel;

/// From a line of /proc/ID/status, in bytes.
std::size_t residentBytes(const std::string& processId) {
    const std::string status = test::readFile(cat("/proc/", processId, "/status"));
    return 1024 * static_cast<std::size_t>(std::stoll(status.substr(status.find("VmRSS:") + 6)));
}

/// The process's children, whichever of its threads started them.
std::vector<std::string> childrenOf(const test::Process& parent) {
    return split(
        test::Process("sh", {"-c", cat("grep -l '^PPid:.", parent.id(), "$' /proc/[0-9]*/status | cut -d/ -f3")})
            .finish()
            .out,
        '\n');
}

double processorSeconds(const std::vector<std::string>& processIds) {
    double ticks = 0;
    for (const std::string& id : processIds) {
        const std::vector<std::string> fields = split(test::readFile(cat("/proc/", id, "/stat")), ' ');
        ticks += std::stod(fields.at(13)) + std::stod(fields.at(14));
    }
    return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

void waitForRuns(const Laravel& app, std::size_t runs) {
    for (const auto deadline = Steady::now() + std::chrono::seconds(30); split(app.runs(), ' ').size() < runs;) {
        if (Steady::now() > deadline) {
            throw Error("A job was not run.");
        }
        std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
}

void timeIdleWorker(sql::Driver driver) {
    constexpr std::size_t pushes = 60;
    constexpr int idleSeconds = 10;
    const Laravel app("", driver);
    const auto stock = app.start({"queue:work", "--queue=stock"});
    const test::Process ours(test::programPath(), app.command({"work"}));
    app.dispatch({test::scripted("warm"), test::scripted("warm", "", R"("queue": "stock")")});
    waitForRuns(app, 2);
    std::vector<Steady::duration> delays;
    for (std::size_t push = 1; push <= pushes; ++push) {
        std::this_thread::sleep_for(std::chrono::milliseconds(40 + (push * 37 % 100)));
        app.dispatch({test::scripted("job")});
        delays.push_back(timeOf([&] { waitForRuns(app, 2 + push); }));
    }
    std::ranges::sort(delays);
    std::vector<std::string> processes = childrenOf(ours);
    const std::size_t runnerBytes = residentBytes(processes.at(0));
    processes.push_back(cat(ours.id()));
    const double before = processorSeconds(processes);
    std::this_thread::sleep_for(std::chrono::seconds(idleSeconds));
    printRow({test::nameOf(driver), words::elapsed(delays[pushes * 95 / 100]),
              words::rate((processorSeconds(processes) - before) * 100 / idleSeconds) + "%", words::size(runnerBytes),
              words::size(residentBytes(cat(stock->id())))});
}

} // namespace

void timePhpRunner() {
    const auto sleeping = [](const char* step) {
        return [step](std::size_t jobs) {
            std::vector<std::string> work(jobs);
            std::ranges::generate(work, [&, number = 0]() mutable { return test::scripted(cat(++number), step); });
            return work;
        };
    };
    constexpr std::array drivers{sql::Driver::Sqlite, sql::Driver::Mysql, sql::Driver::Postgres};
    printRow({"Jobs a second, one PHP process", "Queuescope", "`queue:work`", "Ratio"});
    printRow({"---", "---", "---", "---"});
    for (const sql::Driver driver : drivers) {
        for (const Workload& workload : {Workload{"empty jobs", emptyJobs, 50'000, 1500},
                                         Workload{"10 ms jobs", sleeping(R"("sleep:10")"), 400, 400},
                                         Workload{"100 ms jobs", sleeping(R"("sleep:100")"), 100, 100},
                                         Workload{"chains of 5", emptyChains, 1000, 1000},
                                         Workload{"batches of 1,000", emptyBatches, 1000, 1000}}) {
            compareWorkers(cat(test::nameOf(driver), ", ", workload.title), workload, driver,
                           [](const Laravel& app) { return app.command({"work"}); });
        }
    }
    std::puts("");
    printRow(
        {"An idle worker", "Starts a new job in, p95", "Of a core, with its PHP", "PHP's memory", "`queue:work`'s"});
    printRow({"---", "---", "---", "---", "---"});
    std::ranges::for_each(drivers, timeIdleWorker);
}

} // namespace qs::bench
