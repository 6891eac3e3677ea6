#include "app/commands/backends.h"

#include "actions/queue_control.h"
#include "app/terminal.h"
#include "base/text.h"
#include "base/words.h"
#include "monitor/listing.h"
#include "payload/arguments.h"
#include "php/json.h"
#include "queue/job_json.h"

namespace qs {
namespace {

void writeLabels(php::JsonWriter& json, const Labels& labels) {
    json.beginObject();
    std::ranges::for_each(labels, [&](const auto& label) { json.key(label.first).string(label.second); });
    json.endObject();
}

std::string brokerQueueJson(const BrokerQueue& queue) {
    php::JsonWriter json;
    json.beginObject().key("name").string(queue.name).key("kind").string(queue.kind);
    json.key("ready").integer(queue.counts.ready).key("delayed").integer(queue.counts.delayed - queue.buried);
    json.key("reserved").integer(queue.counts.reserved).key("buried").integer(queue.buried);
    writeLabels(json.key("paused_for").integer(queue.pausedFor).key("facts"), queue.facts);
    json.key("next").beginObject();
    std::ranges::for_each(queue.next, [&](const auto& next) { json.key(next.first).integer(next.second.id); });
    return json.endObject().endObject().take();
}

int listBrokerQueues(const Invocation& invocation) {
    const ResolvedSource source = invocation.openSource().source;
    if (!source.hasQueueControls) {
        throw Error("Only SQS and Beanstalkd describe their queues.",
                    "`queuescope status` counts the jobs of any source.");
    }
    terminal::Table table({{"QUEUE", false, 60},
                           {"KIND"},
                           {"READY", true},
                           {"DELAYED", true},
                           {"RESERVED", true},
                           {"BURIED", true},
                           {"DETAILS"}});
    for (const BrokerQueue& queue : describeBrokerQueues(*source.open(Access::Read))) {
        if (invocation.wantsJson()) {
            terminal::print(brokerQueueJson(queue));
            continue;
        }
        Labels details = queue.facts;
        if (queue.pausedFor > 0) {
            details.emplace(details.begin(), "Paused", words::span(queue.pausedFor));
        }
        std::ranges::for_each(
            queue.next, [&](const auto& next) { details.emplace_back("Next " + next.first, cat(next.second.id)); });
        table.add({{queue.name},
                   {queue.kind},
                   {words::number(queue.counts.ready)},
                   {words::number(queue.counts.delayed - queue.buried)},
                   {words::number(queue.counts.reserved)},
                   {words::number(queue.buried)},
                   {labelsText(details), Tone::Muted}});
    }
    return 0;
}

void printSample(const Invocation& invocation, Workspace& workspace, const std::string& queue) {
    terminal::Table table({{"TRIES", true},
                           {"JOB", false, 32},
                           {"ARGUMENTS", false, 60},
                           {"GROUP", false, 30},
                           {"DEDUPLICATION ID"},
                           {"MESSAGE ID"}});
    forEachMatch(workspace, JobKind::Waiting, Filter(Filter::term("queue", queue)), {}, [&](const DecodedJob& job) {
        if (invocation.wantsJson()) {
            php::JsonWriter labels;
            writeLabels(labels, job.row().labels);
            php::Value fields = php::decodeJson(jobJson(job));
            terminal::print(php::encodeJson(fields.set("labels", php::decodeJson(labels.take()))));
        } else {
            table.add({{job.attemptsText()},
                       {shortNameOf(job.payload())},
                       {summarizeArguments(job.payload())},
                       {labelOf(job.row(), groupLabel)},
                       {labelOf(job.row(), deduplicationLabel)},
                       {labelOf(job.row(), nativeIdLabel)}});
        }
        return true;
    });
}

int runControl(const Invocation& invocation, QueueControl control, std::int64_t amount) {
    const QueueOrder order{control, invocation.arguments().at(1), amount};
    const ResolvedSource source = invocation.openSource().source;
    const auto workspace = source.open(Access::Write);
    requireControl(*workspace, order);
    if (!order.warning().empty() && !invocation.has("yes")) {
        terminal::note(order.warning());
        if (!terminal::canAsk()) {
            throw UsageError("There is no terminal to ask on.", "Add --yes to go ahead.");
        }
        if (!terminal::confirm(order.question())) {
            terminal::note("Nothing was changed.");
            return 1;
        }
    }
    const std::string done = controlQueue(*workspace, order, History(source));
    if (control == QueueControl::Sample) {
        printSample(invocation, *workspace, order.queue);
        terminal::note(done);
    } else {
        terminal::print(invocation.wantsJson()
                            ? php::JsonWriter().beginObject().key("done").string(done).endObject().take()
                            : printable(done));
    }
    return 0;
}

} // namespace

std::vector<Command> backendCommands() {
    const QCommandLineOption yes("yes", "Do not ask first.");
    const auto plainly = [](QueueControl control) {
        return [control](const Invocation& invocation) { return runControl(invocation, control, 0); };
    };
    return {horizonCommand(),
            {"queues", "SOURCE", "Describe SQS queues and Beanstalkd tubes.", 1, 1, {}, listBrokerQueues},
            {"sample-queue",
             "SOURCE QUEUE [--limit N] [--yes]",
             "Look at SQS messages, which spends an attempt of each.",
             2,
             2,
             {{"limit", "How many. Default: 10.", "N"}, yes},
             [](const Invocation& invocation) {
                 return runControl(invocation, QueueControl::Sample,
                                   invocation.number("limit", 1, 1000).value_or(usualSampleSize));
             }},
            {"purge",
             "SOURCE QUEUE [--yes]",
             "Delete every message of an SQS queue.",
             2,
             2,
             {yes},
             plainly(QueueControl::Purge)},
            {"redrive",
             "SOURCE QUEUE [--yes]",
             "Move the messages of an SQS dead-letter queue back.",
             2,
             2,
             {yes},
             plainly(QueueControl::Redrive)},
            {"kick",
             "SOURCE TUBE [--limit N]",
             "Make a tube's buried jobs ready, or its delayed ones if none is buried.",
             2,
             2,
             {{"limit", "How many. Default: all.", "N"}},
             [](const Invocation& invocation) {
                 return runControl(invocation, QueueControl::Kick,
                                   invocation.number("limit", 1).value_or(everyJobOfTube));
             }},
            {"pause-tube",
             "SOURCE TUBE [--for SECONDS]",
             "Have Beanstalkd hand out no job of a tube.",
             2,
             2,
             {{"for", "For how long; 0 resumes. Default: an hour.", "SECONDS"}},
             [](const Invocation& invocation) {
                 return runControl(invocation, QueueControl::Pause, invocation.number("for").value_or(usualTubePause));
             }}};
}

} // namespace qs
