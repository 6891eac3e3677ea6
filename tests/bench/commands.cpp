#include "bench.h"

#include "base/text.h"
#include "base/words.h"

#include <algorithm>

namespace qs::bench {
namespace {

Steady::duration medianOfThree(const test::Laravel& app, const test::Words& words) {
    std::array<Steady::duration, 3> times{};
    std::ranges::generate(times, [&] { return timeProgram(app, words); });
    std::ranges::sort(times);
    return times[1];
}

test::Words artisan(test::Words words) {
    words.insert(words.begin(), {test::phpBinary(), "-d", "memory_limit=-1", "artisan"});
    return words;
}

void compare(const std::string& work, Steady::duration ours, const std::string& peer, Steady::duration theirs) {
    printComparison(work, words::elapsed(ours), cat(peer, ": ", words::elapsed(theirs)),
                    toSeconds(theirs) / toSeconds(ours));
}

void compareRates(const std::string& work, double ours, const std::string& peer, double theirs) {
    printComparison(work, words::rate(ours) + "/s", cat(peer, ": ", words::rate(theirs), "/s"), ours / theirs);
}

} // namespace

void timeCommands(const test::Laravel& app) {
    const auto ours = [&](test::Words words) {
        words.insert(words.begin() + 1, app.path());
        words.insert(words.begin(), test::programPath());
        return words;
    };
    const auto bare = [&](const std::string& statement) {
        return medianOfThree(app, {"sqlite3", app.path(), statement});
    };
    printRow({"Command", "Queuescope", "Beside", "Ratio"});
    printRow({"---", "---", "---", "---"});
    const auto status = medianOfThree(app, ours({"status"}));
    compare("`status`", status, "`queue:monitor`",
            medianOfThree(app, artisan({"queue:monitor", "queue0,queue1,queue2,queue3,queue4,queue5,queue6,queue7",
                                        "--max=9999999"})));
    compare("`status`", status, "a bare scan in `sqlite3`",
            bare("SELECT max(available_at) FROM jobs; SELECT max(queue) FROM failed_jobs"));
    compare("`failed --json`", medianOfThree(app, ours({"failed", "--json"})), "`queue:failed`",
            timeProgram(app, artisan({"queue:failed"})));
    compare("`jobs --json`", medianOfThree(app, ours({"jobs", "--json"})), "the same rows from `sqlite3`",
            bare("SELECT * FROM jobs"));
    compare("`jobs --filter`, text in 1 job of 40",
            medianOfThree(app, ours({"jobs", "--json", "--filter", "order-17"})), "`LIKE` in `sqlite3`",
            bare("SELECT id FROM jobs WHERE payload LIKE '%order-17%'"));

    const auto failures = [&] {
        return static_cast<double>(*parseInteger(app.query("SELECT count(*) FROM failed_jobs")));
    };
    const auto rateOf = [&](const test::Words& words) {
        const double before = failures();
        const double seconds = toSeconds(timeProgram(app, words));
        return (before - failures()) / seconds;
    };
    // At its own pace Laravel would need minutes for them all.
    test::Words some =
        split(app.query("SELECT uuid FROM failed_jobs LIMIT min(2000, (SELECT count(*) / 2 FROM failed_jobs))"), ' ');
    some.insert(some.begin(), "queue:retry");
    const double stockRetries = rateOf(artisan(some));
    compareRates("`retry --all`", rateOf(ours({"retry", "--all", "--yes"})), "`queue:retry`", stockRetries);

    const std::size_t count = (some.size() - 1) * 10;
    test::writeFile(app.file("work.json"), cat('[', join(std::vector(count, test::scripted("new")), ","), ']'));
    compare(cat("`dispatch`, ", words::count(static_cast<std::int64_t>(count), "job")),
            timeProgram(app, ours({"dispatch", "work.json"})), "`dispatch()` in one transaction",
            timeProgram(app, artisan({"work:dispatch", "work.json"})));
}

} // namespace qs::bench
