#include "bench.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace qs::bench {
namespace {

struct Workload {
    std::string title;
    /// Describes that many jobs.
    std::function<std::vector<std::string>(std::size_t)> describe;
    std::size_t ourJobs;
    test::Words ourOptions;
};

double jobsPerSecond(const Workload& workload, bool stock) {
    const std::size_t jobs = stock ? 2000 : workload.ourJobs;
    const test::Laravel app;
    // This table marks a sample, whose built-in handlers include an empty job of the same name as the app's.
    app.query("CREATE TABLE queuescope_sample (version)");
    test::writeFile(app.file("true.json"), R"({"App\\Jobs\\Heartbeat": {"command": ["true"]}})");
    app.dispatchInPhp(workload.describe(jobs));
    test::Words ours{test::programPath(), "work", app.path(), "--queue=default", "--concurrency=1",
                     "--stop-when-empty"};
    ours.insert(ours.end(), workload.ourOptions.begin(), workload.ourOptions.end());
    const auto took = timeProgram(
        app, stock ? test::Words{test::phpBinary(), "artisan", "queue:work", "--stop-when-empty", "--sleep=0"} : ours);
    if (app.query("SELECT count(*) + (SELECT count(*) FROM failed_jobs) FROM jobs") != "0") {
        throw Error(workload.title + ": not every job succeeded.");
    }
    return static_cast<double>(jobs) / toSeconds(took);
}

} // namespace

void timeWorker() {
    const auto single = [](std::size_t jobs) {
        return std::vector<std::string>(jobs, R"({"job": "App\\Jobs\\Heartbeat"})");
    };
    const auto chains = [&](std::size_t jobs) {
        return std::vector<std::string>(jobs / 5, cat(R"({"chain": [)", join(single(5), ","), "]}"));
    };
    const auto batches = [&](std::size_t jobs) {
        return std::vector<std::string>(
            jobs / 1000, cat(R"({"batch": [)", join(single(1000), ","), R"(], "then": )", single(1).front(), '}'));
    };
    printRow({"Jobs a second, one runner", "Queuescope", "`queue:work`", "Ratio"});
    printRow({"---", "---", "---", "---"});
    for (const Workload& workload :
         {Workload{"Empty built-in jobs, 100,000", single, 100'000},
          Workload{"Empty built-in jobs, 2,000", single, 2000}, Workload{"In chains of 5", chains, 20'000},
          Workload{"In batches of 1,000 with a `then` job", batches, 20'000},
          Workload{"Each run by the program `true`", single, 2000, {"--handlers=true.json"}}}) {
        const double ours = jobsPerSecond(workload, false);
        const double theirs = jobsPerSecond(workload, true);
        printComparison(workload.title, words::rate(ours), words::rate(theirs), ours / theirs);
    }
}

} // namespace qs::bench
