#include "scale.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"

#include <algorithm>

namespace qs::bench {
namespace {

test::Words artisan(test::Words words) {
    words.insert(words.begin(), {test::phpBinary(), "-d", "memory_limit=-1", "artisan"});
    return words;
}

std::string timesAsFast(double ratio) {
    return words::rate(ratio) + "× as fast";
}

/// Runs commands of Queuescope, and keeps the largest memory that any of them took.
class Stopwatch {
public:
    explicit Stopwatch(const BusyApp& busy) : m_busy(busy) {}

    Steady::duration time(const test::Words& command) {
        test::Words words = m_busy.ours(command);
        const std::string report = m_busy.app->file("memory");
        // doctor exits with 1 for what it finds.
        words.insert(words.begin(), {"sh", "-c", command.front() == "doctor" ? R"("$@" || [ $? = 1 ])" : R"(exec "$@")",
                                     "sh", "time", "-q", "-f", "%M", "-o", report});
        const auto took = timeProgram(*m_busy.app, words);
        m_peak =
            std::max(m_peak, std::pair(parseInteger(trimmed(test::readFile(report))).value_or(0), command.front()));
        return took;
    }

    std::string peak() const {
        return cat(words::size(static_cast<std::size_t>(m_peak.first) * 1024), " (`", m_peak.second, "`)");
    }

private:
    const BusyApp& m_busy;
    std::pair<std::int64_t, std::string> m_peak;
};

} // namespace

Steady::duration medianOfThree(const test::Laravel& app, const test::Words& words) {
    std::array<Steady::duration, 3> times{};
    std::ranges::generate(times, [&] { return timeProgram(app, words); });
    std::ranges::sort(times);
    return times[1];
}

std::string timesAsLong(Steady::duration took, Steady::duration baseline) {
    return cat(words::elapsed(took), ", ", words::rate(toSeconds(took) / toSeconds(baseline)), "×");
}

void timeReading(const BusyApp& busy, const Record& record) {
    const test::Laravel& app = *busy.app;
    Stopwatch watch(busy);
    const auto scan = medianOfThree(app, busy.bareScan());
    record("*A bare scan*", words::elapsed(scan));
    const auto status = medianOfThree(app, busy.ours({"status"}));
    record("`status`", timesAsLong(status, scan));
    for (const char* command : {"locks", "batches", "doctor"}) {
        record(cat('`', command, '`'), timesAsLong(watch.time({command, "--json"}), scan));
    }
    const auto like = timeProgram(app, busy.bareSearch("order-17-"));
    record("*A bare `LIKE`*", words::elapsed(like));
    for (const auto& [row, filter] : {std::pair{"Search for text, in 1 job of 40", "order-17-"},
                                      {"Search for a class, 1 of 25", "class:Scripted107"},
                                      {"Search for a model, 1 of 12", "model:User#2"}}) {
        record(row, timesAsLong(watch.time({"jobs", "--json", "--filter", filter}), like));
    }
    const auto failed = watch.time({"failed", "--json"});
    const auto causes = watch.time({"causes", "--json"});
    // At a million failures it would need more memory than the machine has.
    const auto stock = busy.size.failures > 100'000 ? Steady::duration() : timeProgram(app, artisan({"queue:failed"}));
    for (const auto& [row, took] : {std::pair{"`failed --json`", failed}, {"`causes`", causes}}) {
        record(cat(row, ", against `queue:failed`"),
               cat(words::elapsed(took),
                   stock.count() == 0 ? "" : ", " + timesAsFast(toSeconds(stock) / toSeconds(took))));
    }
    if (busy.size.failures <= 100'000) {
        const auto monitor = timeProgram(
            app,
            artisan({"queue:monitor", "queue0,queue1,queue2,queue3,queue4,queue5,queue6,queue7", "--max=99999999"}));
        record("`status`, against `queue:monitor`", timesAsFast(toSeconds(monitor) / toSeconds(status)));
    }
    record("Most memory of those commands", watch.peak());
}

void timeActions(const BusyApp& busy, const Record& record) {
    const test::Laravel& app = *busy.app;
    Stopwatch watch(busy);
    const auto failures = [&] {
        return static_cast<double>(*parseInteger(app.query("SELECT count(*) FROM failed_jobs")));
    };
    const auto rateOf = [&](const std::function<Steady::duration()>& run) {
        const double before = failures();
        const double seconds = toSeconds(run());
        return std::abs(before - failures()) / seconds;
    };
    const double deletes = rateOf([&] { return watch.time({"delete", "failed", "--all", "--yes"}); });
    const double restores = rateOf([&] { return watch.time({"undo"}); });
    // At its own pace Laravel would need minutes for them all.
    test::Words some = split(
        app.query(cat("SELECT uuid FROM failed_jobs LIMIT ", std::min<std::int64_t>(2000, busy.size.failures / 2))),
        ' ');
    some.insert(some.begin(), "queue:retry");
    const double stock = rateOf([&] { return timeProgram(app, artisan(some)); });
    const double retries = rateOf([&] { return watch.time({"retry", "--all", "--yes"}); });
    record("*`queue:retry`*", words::rate(stock) + "/s");
    for (const auto& [row, rate] :
         {std::pair{"`retry --all`", retries}, {"`delete failed --all`", deletes}, {"`undo` of that", restores}}) {
        record(row, cat(words::rate(rate), "/s, ", timesAsFast(rate / stock)));
    }
    record("Most memory of those actions", watch.peak());

    test::writeFile(app.file("work.json"), cat('[', join(std::vector(5000, test::scripted("new")), ","), ']'));
    const auto dispatch = watch.time({"dispatch", "work.json"});
    record(
        "`dispatch` of 5,000 jobs, against `dispatch()`",
        cat(words::elapsed(dispatch), ", ",
            timesAsFast(toSeconds(timeProgram(app, artisan({"work:dispatch", "work.json"}))) / toSeconds(dispatch))));
}

} // namespace qs::bench
