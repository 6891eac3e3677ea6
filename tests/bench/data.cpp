#include "bench.h"

#include "base/text.h"

namespace qs::bench {

std::unique_ptr<test::Laravel> makeBusyApp(std::int64_t jobs, std::int64_t failures) {
    constexpr int patterns = 40;
    auto app = std::make_unique<test::Laravel>();
    std::vector<std::string> work;
    for (int number = 0; number < patterns; ++number) {
        const std::string extra(static_cast<std::size_t>(number == 0 ? 5000 : number * 10), 'x');
        work.push_back(cat(R"({"job": "App\\Jobs\\)", number % 2 == 0 ? "ScriptedJob" : "CancellableJob",
                           R"(", "arguments": {"label": "order-)", number, R"(", "script": ["throw"], "extra": [")",
                           extra, R"(", 1.5]}})"));
    }
    // Laravel writes the patterns and their real traces; SQL multiplies them.
    app->dispatchInPhp(work);
    app->workInPhp();
    app->query("CREATE TABLE patterns AS SELECT id - 1 AS number, uuid, payload, exception FROM failed_jobs");
    app->query("CREATE UNIQUE INDEX patterns_number ON patterns (number)");
    app->query("DELETE FROM failed_jobs");
    const auto numbered = [](std::int64_t count) {
        return cat("WITH RECURSIVE n(i, fresh) AS (SELECT 1, lower(hex(randomblob(18))) UNION ALL SELECT i + 1, "
                   "lower(hex(randomblob(18))) FROM n WHERE i < ",
                   count, ") ");
    };
    const std::string source = cat(" FROM n CROSS JOIN patterns ON number = i % ", patterns);
    app->query(cat(numbered(jobs),
                   "INSERT INTO jobs (queue, payload, attempts, available_at, created_at) "
                   "SELECT 'queue' || (i % 8), replace(payload, uuid, fresh), 0, unixepoch() + iif(i % 10 = 0, 9000, "
                   "-i % 5000), unixepoch()",
                   source));
    app->query(cat(numbered(failures),
                   "INSERT INTO failed_jobs (uuid, connection, queue, payload, exception) "
                   "SELECT fresh, 'database', 'queue' || (i % 8), replace(payload, uuid, fresh), exception",
                   source));
    return app;
}

} // namespace qs::bench
