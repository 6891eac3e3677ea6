#include "bench.h"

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

/// With arguments, runs only those parts: native, php, commands, window.
int main(int argc, char** argv) try {
    using namespace qs;
    const test::Sandbox sandbox;
    const QApplication application(argc, argv);
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    const auto wanted = [&](const char* part) {
        return argc == 1 || QApplication::arguments().contains(QLatin1String(part));
    };
    if (wanted("native")) {
        bench::timeNativeRunner();
    }
    if (wanted("php")) {
        bench::timePhpRunner();
    }
    for (const auto& [jobs, failures] : {std::pair{1000, 1000}, std::pair{1'000'000, 100'000}}) {
        if (!wanted("commands") && !wanted("window")) {
            break;
        }
        std::puts(cat('\n', words::count(jobs, "job"), " and ", words::count(failures, "failure"), ":\n").c_str());
        const auto app = bench::makeBusyApp(jobs, failures);
        if (wanted("window")) {
            bench::timeWindow(*app);
        }
        if (wanted("commands")) {
            bench::timeCommands(*app);
        }
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
