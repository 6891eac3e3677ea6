#include "app/command.h"

#include "actions/interrupted.h"
#include "app/terminal.h"
#include "base/text.h"
#include "base/words.h"
#include "items/cell.h"
#include "php/json.h"

#include <algorithm>
#include <atomic>
#include <csignal>

namespace qs {
namespace {

std::atomic<int> stopSignals{0};
std::atomic<int> pauseSignal{0};

/// The signals that queue:work answers to.
void listenForSignals() {
    for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGHUP}) {
        // Under nohup a hang-up stays ignored.
        if (std::signal(number, [](int) { ++stopSignals; }) == SIG_IGN && number == SIGHUP) {
            std::signal(number, SIG_IGN);
        }
    }
    for (const int number : {SIGUSR2, SIGCONT}) {
        std::signal(number, [](int received) { pauseSignal = received; });
    }
    // A closed pipe must not kill a worker that holds jobs.
    terminal::outliveReader();
}

WorkerSetup setupFrom(const Invocation& invocation) {
    WorkerSetup setup{.handlersFile = invocation.text("handlers").value_or("")};
    EngineOptions& engine = setup.engine;
    engine.queues = split(invocation.text("queue").value_or(""), ',');
    engine.concurrency = static_cast<int>(invocation.number("concurrency", 1, mostRunners).value_or(0));
    engine.maxConcurrency = static_cast<int>(
        invocation.number("max-concurrency", std::max(1, engine.concurrency), mostRunners).value_or(0));
    engine.stopWhenEmpty = invocation.has("stop-when-empty") || invocation.has("once");
    engine.maxJobs = invocation.has("once") ? 1 : invocation.number("max-jobs").value_or(0);
    engine.maxTime = invocation.number("max-time").value_or(0);
    engine.maxIdle = invocation.number("stop-when-empty-for").value_or(0);
    setup.php = {invocation.text("name").value_or(setup.php.name),
                 invocation.number("memory", 1).value_or(setup.php.memoryMegabytes), invocation.has("force"),
                 invocation.has("watch")};
    bool isNumber = false;
    const double rest = toQString(invocation.text("rest").value_or("0")).toDouble(&isNumber);
    if (!isNumber || std::isnan(rest) || rest < 0 || rest > longestSpan) {
        throw UsageError("--rest must be a number of seconds.");
    }
    engine.rest = std::chrono::duration_cast<Steady::duration>(std::chrono::duration<double>(rest));

    JobOptions given{.tries = invocation.number("tries"), .timeout = invocation.number("timeout")};
    for (const std::string& step : split(invocation.text("backoff").value_or(""), ',')) {
        const auto seconds = parseInteger(step);
        if (!seconds || seconds < 0 || seconds > longestSpan) {
            throw UsageError("--backoff must be seconds, or several separated by commas.");
        }
        given.backoff.push_back(*seconds);
    }
    setup.native = {given.over(stockWorkerOptions()), invocation.has("strict")};
    return setup;
}

std::string eventJson(const WorkerEvent& event) {
    php::JsonWriter json;
    json.beginObject().key("time").integer(event.time).key("event").string(nameOf(event.kind));
    if (event.kind != WorkerEvent::Kind::Notice) {
        json.key("id")
            .integer(event.jobId)
            .key("uuid")
            .stringOrNull(event.uuid)
            .key("name")
            .string(event.name)
            .key("queue")
            .string(event.queue);
        json.key("attempt")
            .integer(event.attempt)
            .key("seconds")
            .real(toSeconds(event.took))
            .key("waited")
            .integer(event.waited)
            .key("output")
            .stringOrNull(event.output);
    }
    return json.key("message").stringOrNull(event.message).endObject().take();
}

/// Prints what the engine does, as it does it.
class WorkLog {
public:
    explicit WorkLog(bool json) : m_json(json) {}

    void print(const std::vector<WorkerEvent>& events) {
        for (const WorkerEvent& event : events) {
            if (event.kind == WorkerEvent::Kind::Notice) {
                terminal::note(event.message);
            } else if (m_json) {
                terminal::print(eventJson(event));
            } else {
                m_timeText = std::exchange(m_time, event.time) == event.time ? m_timeText : words::exact(event.time);
                m_table.add({{m_timeText, Tone::Muted},
                             {std::string(nameOf(event.kind)), toneOf(event.kind)},
                             {event.name},
                             {event.queue},
                             {words::elapsed(event.took), Tone::Muted},
                             {event.details()}});
            }
        }
        terminal::pushOut();
    }

    /// Each reason is given when it first turns up, and all of them again with their final counts.
    void printLeftAlone(const WorkerStatus& status) {
        for (const auto& [reason, count] : status.leftAlone) {
            const auto [told, isNew] = m_told.try_emplace(reason, count);
            if (isNew || (status.state == WorkerState::Stopped && told->second != count)) {
                terminal::note(cat("Left ", words::count(count, "job"), " untouched. ", reason));
            }
        }
    }

private:
    bool m_json;
    terminal::Table m_table{
        {{""}, {"", false, 0, 8}, {"", false, 80, 34}, {"", false, 40, 10}, {"", true, 0, 7}, {""}}};
    UnixTime m_time = 0;
    std::string m_timeText;
    std::map<std::string, std::int64_t> m_told;
};

int runWork(const Invocation& invocation) {
    WorkerSetup setup = setupFrom(invocation);
    const OpenedSource opened = invocation.openSource();
    EngineOptions& options = setup.engine;
    options.queues = options.queues.empty() ? opened.workerDefaults.queues : options.queues;
    options.concurrency = options.concurrency == 0 ? opened.workerDefaults.concurrency : options.concurrency;
    auto runner = makeRunner(opened.source, loadHandlers(opened.builtInHandlers, setup.handlersFile), setup);

    std::ranges::for_each(finishInterrupted(*opened.source.open(Access::Write), History(opened.source)),
                          terminal::note);
    listenForSignals();
    const auto startedAt = Steady::now();
    Engine engine(opened.source, std::move(runner), options);
    terminal::note(
        cat("Working on ", join(options.queues, ", "), " with ", words::count(options.concurrency, "runner"), '.'));
    WorkLog log(invocation.wantsJson());
    WorkerStatus status;
    int stopsPassedOn = 0;
    do {
        engine.waitUntilStopped(std::chrono::milliseconds(20));
        for (; stopsPassedOn < stopSignals; ++stopsPassedOn) {
            engine.stop();
            terminal::note(stopsPassedOn == 0 ? "Stopping once the running jobs finish. A second signal kills them."
                                              : "Killing the running jobs.");
        }
        if (const int received = pauseSignal.exchange(0); received != 0) {
            engine.setPaused(received == SIGUSR2);
        }
        status = engine.status();
        log.print(engine.takeEvents());
        log.printLeftAlone(status);
    } while (status.state != WorkerState::Stopped);

    if (!status.error.empty()) {
        throw Error(status.error);
    }
    for (const ClassStats::Figures& figures : engine.classFigures()) {
        terminal::note(cat(printable(figures.name), ": ", words::count(figures.runs, "run"), ", ",
                           words::number(figures.failures), " failed; run time p50 ", words::elapsed(figures.medianRun),
                           ", p95 ", words::elapsed(figures.slowRun), "; wait p50 ", words::span(figures.medianWait),
                           ", p95 ", words::span(figures.slowWait), '.'));
    }
    terminal::note(cat(status.tally(), " in ", words::elapsed(Steady::now() - startedAt), '.'));
    return 0;
}

} // namespace

Command workCommand() {
    return {.name = "work",
            .usage = "SOURCE [--queue a,b] [--concurrency N] [--handlers FILE] [--stop-when-empty]",
            .summary = "Run jobs with the embedded worker.",
            .leastArguments = 1,
            .mostArguments = 1,
            .options = {{"queue", "Queues by priority; * is all others. Default: the connection's own.", "a,b"},
                        {"concurrency", "How many jobs run at once. Default: 1.", "N"},
                        {"max-concurrency", "Add runners, up to this many, while jobs wait.", "N"},
                        {"watch", "Restart PHP when the project's code changes."},
                        {"handlers", "The file that maps job classes to programs.", "FILE"},
                        {"strict", "Fail the jobs of handlers that hold serialized objects."},
                        {"stop-when-empty", "Stop when no job can be run now."},
                        {"stop-when-empty-for", "Stop after this long without a job.", "SECONDS"},
                        {"once", "Run one job."},
                        {"max-jobs", "Stop after N jobs.", "N"},
                        {"max-time", "Stop after this long.", "SECONDS"},
                        {"tries", "For jobs that set none; 0 is no limit. Default: 1.", "N"},
                        {{"delay", "backoff"}, "For jobs that set none. Default: 0.", "SECONDS"},
                        {"timeout", "For jobs that set none; 0 is no limit. Default: 60.", "SECONDS"},
                        {"rest", "A runner's break after each job.", "SECONDS"},
                        {"memory", "Replace a PHP process that uses this much. Default: 128.", "MB"},
                        {"name", "The worker's name, for the application.", "NAME"},
                        {"force", "Work in maintenance mode too."},
                        {"sleep", "Has no effect: an idle worker looks ten times a second or more.", "SECONDS"}},
            .run = runWork};
}

} // namespace qs
