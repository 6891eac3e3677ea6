#include "redis.h"

#include "base/error.h"
#include "base/words.h"
#include "bench.h"
#include "monitor/listing.h"
#include "payload/outgoing.h"
#include "support/brokers.h"

namespace qs::bench {
namespace {

double redisJobsPerSecond(std::size_t jobs, bool stock, std::string_view cacheStore) {
    const test::RedisServer server;
    const test::Laravel app(cat(server.settings(), "QUEUE_CONNECTION=redis\nCACHE_STORE=", cacheStore));
    app.dispatchInPhp(emptyJobs(jobs));
    test::Words words = stock ? test::Words{"artisan", "queue:work", "--sleep=0"} : app.command({"work"});
    words.insert(words.begin(), stock ? test::phpBinary() : test::programPath());
    words.emplace_back("--stop-when-empty");
    const auto took = timeProgram(app, words);
    if (test::countsOf(openSource(app.project())) != "0 0 0 0 0") {
        throw Error("Not every job on Redis succeeded.");
    }
    return static_cast<double>(jobs) / toSeconds(took);
}

void queueInRedis(JobStore& jobs, int count, UnixTime availableAt) {
    OutgoingJob job{.command = php::Value::object("App\\Jobs\\ScriptedJob")};
    job.command.add("label", php::Value::string(std::string(100, 'x')));
    for (int left = count; left > 0; left -= 1000) {
        std::vector<std::string> payloads(1000);
        std::vector<NewJob> chunk;
        for (std::string& payload : payloads) {
            payload = writePayload(job, {.uuid = randomUuid(), .createdAt = systemTime()}, {});
            chunk.push_back({.queue = "default", .payload = payload, .availableAt = availableAt});
        }
        jobs.pushAll(chunk);
    }
}

void timeLargeRedisQueue(const char* title, UnixTime availableAt) {
    const test::RedisServer server;
    const test::BrokerDatabase app(server.url(), true);
    const auto workspace = app.workspace();
    JobStore& jobs = workspace->requireJobs();
    server.cli({"CONFIG", "SET", "slowlog-log-slower-than", "100", "slowlog-max-len", "1000000"});
    const auto report = [&](const char* work, const std::function<void()>& run) {
        // The first is itself logged, for the time that it takes to free the entries.
        server.cli({"SLOWLOG", "RESET"});
        server.cli({"SLOWLOG", "RESET"});
        const auto took = timeOf(run);
        const char* script = "local longest = 100 for _, entry in ipairs(redis.call('slowlog', 'get', -1)) do "
                             "longest = math.max(longest, entry[3]) end return longest";
        const std::int64_t longest = parseInteger(server.cli({"EVAL", script, "0"})).value();
        printRow({cat(title, ": ", work), words::elapsed(took), words::elapsed(std::chrono::microseconds(longest))});
    };
    std::vector<JobId> ids;
    const auto remove = [&](std::size_t first, std::size_t step) {
        std::vector<JobId> chosen;
        for (std::size_t index = first; chosen.size() < 1000; index += step) {
            chosen.push_back(ids.at(index));
        }
        if (const std::vector<Job> rows = jobs.findAll(chosen); rows.size() < 1000 || !jobs.removeAll(rows).empty()) {
            throw Error("Not every job was deleted from Redis.");
        }
    };
    report("queue them", [&] { queueInRedis(jobs, 1'000'000, availableAt); });
    report("count", [&] { test::countsOf(app.source()); });
    report("search", [&] { ids = listIds(*workspace, {.filter = Filter("xxx")}); });
    report("delete the first 1,000", [&] { remove(0, 1); });
    report("delete 1,000 from all over", [&] { remove(1000, 990); });
    report("run 10,000", [&] { app.work({.maxJobs = 10'000}); });
}

} // namespace

void timeRedis() {
    printRow({"Empty jobs a second on Redis, one PHP process", "Queuescope", "`queue:work`", "Ratio"});
    printRow({"---", "---", "---", "---"});
    for (const char* cacheStore : {"redis", "database"}) {
        const double ours = redisJobsPerSecond(50'000, false, cacheStore);
        const double theirs = redisJobsPerSecond(10'000, true, cacheStore);
        printComparison(cat("With the `", cacheStore, "` cache store"), words::rate(ours), words::rate(theirs),
                        ours / theirs);
    }
    std::puts("");
    printRow({"1,000,000 jobs in one Redis queue", "Takes", "Longest command"});
    printRow({"---", "---", "---"});
    timeLargeRedisQueue("Ready", 0);
    timeLargeRedisQueue("Delayed", systemTime() + 30);
}

} // namespace qs::bench
