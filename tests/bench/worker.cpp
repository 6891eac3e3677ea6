#include "bench.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

namespace qs::bench {

std::vector<std::string> emptyJobs(std::size_t jobs) {
    return std::vector<std::string>(jobs, R"({"job": "App\\Jobs\\Heartbeat"})");
}

std::vector<std::string> emptyChains(std::size_t jobs) {
    return std::vector<std::string>(jobs / 5, cat(R"({"chain": [)", join(emptyJobs(5), ","), "]}"));
}

std::vector<std::string> emptyBatches(std::size_t jobs) {
    return std::vector<std::string>(
        jobs / 1000, cat(R"({"batch": [)", join(emptyJobs(1000), ","), R"(], "then": )", emptyJobs(1).front(), '}'));
}

void compareWorkers(const std::string& title, const Workload& workload, sql::Driver driver,
                    const std::function<test::Words(const test::Laravel&)>& ourArguments) {
    const auto jobsPerSecond = [&](bool stock) {
        const std::size_t jobs = stock ? workload.stockJobs : workload.ourJobs;
        const test::Laravel app("", driver);
        app.dispatchInPhp(workload.describe(jobs));
        test::Words words = stock ? test::Words{"artisan", "queue:work", "--sleep=0"} : ourArguments(app);
        words.insert(words.begin(), stock ? test::phpBinary() : test::programPath());
        words.emplace_back("--stop-when-empty");
        const auto took = timeProgram(app, words);
        if (app.query("SELECT count(*) + (SELECT count(*) FROM failed_jobs) FROM jobs") != "0") {
            throw Error(title + ": not every job succeeded.");
        }
        return static_cast<double>(jobs) / toSeconds(took);
    };
    const double ours = jobsPerSecond(false);
    const double theirs = jobsPerSecond(true);
    printComparison(title, words::rate(ours), words::rate(theirs), ours / theirs);
}

void timeNativeRunner() {
    const auto builtIn = [](const test::Laravel& app) {
        // This table marks a sample, whose built-in handlers include an empty job of the same name as the app's.
        app.query("CREATE TABLE queuescope_sample (version)");
        return test::Words{"work", app.path(), "--queue=default", "--concurrency=1"};
    };
    printRow({"Jobs a second, one runner", "Queuescope", "`queue:work`", "Ratio"});
    printRow({"---", "---", "---", "---"});
    for (const Workload& workload :
         {Workload{"100,000 empty built-in jobs", emptyJobs, 100'000, 1000},
          Workload{"2,000 of them", emptyJobs, 2000, 2000}, Workload{"In chains of 5", emptyChains, 20'000, 1000},
          Workload{"In batches of 1,000", emptyBatches, 20'000, 1000}}) {
        compareWorkers(workload.title, workload, sql::Driver::Sqlite, builtIn);
    }
    compareWorkers("Each run by the program `true`", {"", emptyJobs, 2000, 1000}, sql::Driver::Sqlite,
                   [](const test::Laravel& app) {
                       test::writeFile(app.file("true.json"), R"({"App\\Jobs\\Heartbeat": {"command": ["true"]}})");
                       return test::Words{"work", app.path(), "--handlers=true.json"};
                   });
    std::puts("");
}

} // namespace qs::bench
