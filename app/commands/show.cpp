#include "app/command.h"

#include "app/terminal.h"
#include "base/files.h"
#include "base/text.h"
#include "monitor/job_facts.h"
#include "monitor/listing.h"
#include "payload/arguments.h"
#include "php/serialization.h"
#include "project/open_source.h"
#include "queue/job_json.h"

namespace qs {
namespace {

void printContents(const std::vector<Fact>& facts, const Payload& payload) {
    {
        terminal::Table table({{""}, {""}});
        for (const Fact& fact : facts) {
            table.add({{fact.label, Tone::Muted}, {fact.value}});
        }
    }
    terminal::print(cat('\n', payload.isReadable() ? std::string(trimmed(outlineValue(payload.data())))
                                                   : printable(payload.problem)));
}

int runShow(const Invocation& invocation) {
    const JobKind kind = invocation.jobKind(1);
    const auto workspace = invocation.openSource().source.open(Access::Read);
    const Settings& settings = workspace->settings();
    for (const JobId id : idsNamed(*workspace, kind, invocation.arguments().at(2))) {
        auto row = workspace->requireList(kind).find(id);
        if (!row) {
            throw Error(cat("The ", nounOf(kind), ' ', id, " has just left the table."));
        }
        const DecodedJob job(std::move(*row), settings, settings.now());
        if (invocation.wantsJson()) {
            terminal::print(jobDetailJson(job));
            continue;
        }
        terminal::print(printable(cat(shortNameOf(job.payload()), " (", nameOf(job.state()), "). ",
                                      explainState(job, settings.retryAfter))) +
                        '\n');
        printContents(factsOf(job), job.payload());
        if (job.row().failure) {
            terminal::print('\n' + printable(job.row().failure->exception, Lines::Keep));
        } else if (job.payload().envelope.isNull()) {
            terminal::print('\n' + printable(shortened(job.row().payload, 4000), Lines::Keep));
        }
    }
    return 0;
}

int runDecode(const Invocation& invocation) {
    const php::Keyring keys = readSettings(invocation.sourceRequest()).keys;
    const std::string input = readInput(invocation.arguments().empty() ? "-" : invocation.arguments().front());
    const std::string_view text = trimmed(input);
    if (text.empty()) {
        throw Error("There is nothing to decode.",
                    "Give a payload or a PHP-serialized value, in a file or on standard input.");
    }
    if (!text.starts_with('{')) {
        const php::Value value =
            php::unserialize(php::Keyring::looksEncrypted(text) ? decryptCommand(text, keys) : std::string(text));
        php::JsonWriter json;
        writePlainJson(json.beginObject().key("data"), value, value);
        terminal::print(invocation.wantsJson() ? json.endObject().take() : std::string(trimmed(outlineValue(value))));
        return 0;
    }
    const Payload payload = readPayload(text, keys);
    if (!payload.envelope.isNull()) {
        invocation.wantsJson() ? terminal::print(payloadJson(payload)) : printContents(factsOf(payload), payload);
    }
    if (!payload.isReadable()) {
        throw Error(payload.problem);
    }
    return 0;
}

} // namespace

Command showCommand() {
    return {.name = "show",
            .usage = "SOURCE job|failed ID",
            .summary = "Show one job, by row id or uuid.",
            .leastArguments = 3,
            .mostArguments = 3,
            .run = runShow};
}

Command decodeCommand() {
    return {.name = "decode",
            .usage = "[FILE]",
            .summary = "Decode a payload or a serialized value, from a file or standard input.",
            .mostArguments = 1,
            .run = runDecode};
}

} // namespace qs
