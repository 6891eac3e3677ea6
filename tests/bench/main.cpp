#include "bench.h"
#include "redis.h"
#include "scale.h"

#include "base/words.h"
#include "support/suite.h"

#include <QApplication>

namespace qs::bench {

Steady::duration timeOf(const std::function<void()>& work) {
    const auto start = Steady::now();
    work();
    return Steady::now() - start;
}

Steady::duration timeProgram(const test::Laravel& app, test::Words words) {
    words.insert(words.begin(), {"-c", R"(exec "$@" >/dev/null)", "sh"});
    return timeOf([&] {
        if (const test::Finished result = test::Process("sh", words, app.file("")).finish(); result.status != 0) {
            throw Error(cat(join(words, " "), " failed: ", result.err));
        }
    });
}

void printRow(const std::vector<std::string>& fields) {
    std::puts(cat("| ", join(fields, " | "), " |").c_str());
    std::fflush(stdout);
}

void printComparison(const std::string& work, const std::string& ours, const std::string& theirs, double ratio) {
    printRow(
        {work, ours, theirs, (ratio < 2 ? QString::number(ratio, 'f', 2).toStdString() : words::rate(ratio)) + "×"});
}

} // namespace qs::bench

/// With arguments, runs only those parts: native, php, redis, small, large, huge or soak, the last two only so.
/// SQLite, MariaDB, PostgreSQL or Redis narrows the three sizes to those stores.
int main(int argc, char** argv) try {
    using namespace qs;
    const test::Words arguments(argv + 1, argv + argc);
    const test::Sandbox sandbox;
    const QApplication application(argc, argv);
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    const auto named = [&](std::string_view part) { return std::ranges::count(arguments, part) > 0; };
    const auto wanted = [&](std::string_view part) { return arguments.empty() || named(part); };
    if (named("drive-window")) {
        bench::driveWindow(arguments.at(1));
    }
    if (wanted("native")) {
        bench::timeNativeRunner();
    }
    if (wanted("php")) {
        bench::timePhpRunner();
    }
    if (wanted("redis")) {
        bench::timeRedis();
    }
    std::vector stores{bench::Store::Sqlite, bench::Store::Mysql, bench::Store::Postgres, bench::Store::Redis};
    if (const auto isNamed = [&](bench::Store store) { return named(nameOf(store)); };
        std::ranges::any_of(stores, isNamed)) {
        std::erase_if(stores, std::not_fn(isNamed));
    }
    if (wanted("small")) {
        bench::timeAtScale({1000, 1000, 10}, stores);
    }
    if (wanted("large")) {
        bench::timeAtScale({1'000'000, 100'000, 10'000}, stores);
    }
    if (named("huge")) {
        bench::timeAtScale({10'000'000, 1'000'000, 100'000}, stores);
    }
    if (named("soak")) {
        bench::soak(std::chrono::minutes(30));
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
