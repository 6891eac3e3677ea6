#include "app/command.h"

#include "app/terminal.h"
#include "base/text.h"
#include "base/words.h"
#include "monitor/prometheus.h"
#include "php/json.h"

#include <thread>

namespace qs {
namespace {

void writeCounts(php::JsonWriter& json, const QueueCounts& counts, const Snapshot& snapshot) {
    json.key("ready")
        .integer(counts.ready)
        .key("delayed")
        .integer(counts.delayed)
        .key("reserved")
        .integer(counts.reserved);
    json.key("expired")
        .integer(counts.expired)
        .key("total")
        .integer(counts.waiting())
        .key("failed")
        .integer(counts.failed);
    json.key("oldest_wait").integer(snapshot.oldestWait(counts));
}

std::string statusJson(const Snapshot& snapshot) {
    php::JsonWriter json;
    json.beginObject().key("at").integer(snapshot.at).key("queues").beginList();
    for (const auto& [name, counts] : snapshot.queues) {
        writeCounts(json.beginObject().key("name").string(name), counts, snapshot);
        json.key("paused").boolean(snapshot.workerSignals.isPaused(name)).endObject();
    }
    writeCounts(json.endList(), snapshot.total, snapshot);
    return json.key("unfinished_batches")
        .integer(snapshot.unfinishedBatches)
        .key("held_locks")
        .integer(snapshot.heldLocks)
        .endObject()
        .take();
}

void printStatusTable(const Snapshot& snapshot) {
    terminal::Table table({{"QUEUE", false, 60},
                           {"READY", true},
                           {"DELAYED", true},
                           {"RESERVED", true},
                           {"EXPIRED", true},
                           {"FAILED", true},
                           {"OLDEST WAIT", true}});
    const auto add = [&](const std::string& name, const QueueCounts& counts) {
        const auto field = [](std::int64_t count, Tone tone = Tone::Neutral) {
            return terminal::Table::Field{words::number(count), count == 0 ? Tone::Muted : tone};
        };
        const auto wait = snapshot.oldestWait(counts);
        table.add({{name},
                   field(counts.ready),
                   field(counts.delayed),
                   field(counts.reserved),
                   field(counts.expired, Tone::Warning),
                   field(counts.failed, Tone::Bad),
                   {wait ? words::span(*wait) : "-"}});
    };
    for (const auto& [name, counts] : snapshot.queues) {
        add(snapshot.workerSignals.isPaused(name) ? name + " (paused)" : name, counts);
    }
    add("(all)", snapshot.total);
}

int runStatus(const Invocation& invocation) {
    if (invocation.has("prometheus") && (invocation.has("watch") || invocation.wantsJson())) {
        throw UsageError("--prometheus goes with neither --watch nor --json.", "Run it from a timer instead.");
    }
    const ResolvedSource source = invocation.openSource().source;
    const auto workspace = source.open(Access::Read);
    SnapshotTaker taker;
    if (invocation.has("prometheus")) {
        terminal::print(prometheusText(source, taker.take(*workspace)));
        return 0;
    }
    while (true) {
        const auto startedAt = Steady::now();
        Snapshot snapshot;
        try {
            snapshot = taker.take(*workspace);
        } catch (const StoreError& error) {
            if (!invocation.has("watch")) {
                throw;
            }
            terminal::complain(error.withAdvice());
            std::this_thread::sleep_for(std::chrono::seconds(2));
            continue;
        }
        if (invocation.has("watch") && !invocation.wantsJson()) {
            terminal::print(cat(terminal::outputIsTerminal() ? "\x1b[H\x1b[2J" : "\n", words::exact(snapshot.at)));
        }
        invocation.wantsJson() ? terminal::print(statusJson(snapshot)) : printStatusTable(snapshot);
        if (!invocation.has("watch")) {
            return 0;
        }
        terminal::flush();
        std::this_thread::sleep_for(pauseAfterSnapshot(snapshot.workIn(Steady::now() - startedAt)));
    }
}

} // namespace

Command statusCommand() {
    return {
        .name = "status",
        .usage = "SOURCE [--watch | --prometheus]",
        .summary = "Count the jobs of each queue.",
        .leastArguments = 1,
        .mostArguments = 1,
        .options = {{"watch", "Count again each second."}, {"prometheus", "Print the counts as Prometheus metrics."}},
        .run = runStatus};
}

} // namespace qs
