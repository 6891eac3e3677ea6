#include "app/command.h"

#include "app/terminal.h"
#include "base/files.h"
#include "base/text.h"
#include "monitor/job_report.h"
#include "monitor/listing.h"
#include "payload/arguments.h"
#include "payload/closure.h"
#include "payload/php_source.h"
#include "project/open_source.h"

namespace qs {
namespace {

QList<QCommandLineOption> reportOptions() {
    return {{"as", "Print it as markdown, php, raw or hex.", "FORM"},
            {"strict", "Note what strict mode would refuse."}};
}

void printSection(std::string_view heading, std::string_view text) {
    terminal::print(cat('\n', printable(heading), heading.empty() ? "" : "\n", printable(trimmed(text), Lines::Keep)));
}

void printFacts(const JobReport& report) {
    terminal::Table table({{""}, {""}});
    for (const Fact& fact : report.facts) {
        table.add({{fact.label, Tone::Muted}, {fact.value}});
    }
    for (const FetchedModel& model : report.models) {
        const ModelReference& reference = model.reference;
        const std::string found = model.remark.empty() ? "" : cat(" (", nameOf(model.presence), "). ", model.remark);
        table.add({{"Model", Tone::Muted},
                   {cat(reference.path, ": ", reference.label(), reference.relations.empty() ? "" : " with ",
                        join(reference.relations, ", "), found)}});
    }
    for (const ChainLink& link : report.inspection->chain) {
        table.add({{link.inBatch ? "" : "Then", Tone::Muted},
                   {cat(link.inBatch ? "  " : "", link.name, "  ", link.arguments)}});
    }
}

void printForPeople(const JobReport& report) {
    const Inspection& inspection = *report.inspection;
    if (report.state) {
        terminal::print(printable(cat(report.title, " (", nameOf(*report.state), "). ", report.explanation)) + '\n');
    }
    printFacts(report);
    if (!inspection.data.isNull() || inspection.recovered.bare) {
        terminal::print(cat(report.facts.empty() ? "" : "\n", trimmed(outlineValue(inspection.data))));
    }
    for (const auto& [path, closure] : inspection.closures) {
        printSection("Closure " + path, dedented((*closure)["code"].text));
    }
    if (!inspection.context.isNull()) {
        printSection("Context", outlineValue(inspection.context));
    }
    for (const FetchedModel& model : report.models) {
        if (!model.reference.id.isArray() && !model.rows.entries.empty()) {
            printSection(model.reference.label() + ", as it is now", outlineValue(model.rows.entries.front().value));
        }
    }
    for (const Note& note : report.notes()) {
        printSection(cat(note.title, " [", note.code, ']'), note.message());
    }
    if (const Recovered& recovered = inspection.recovered; recovered.damage) {
        const std::string& bytes = recovered.damageIsInCommand ? recovered.commandBytes : recovered.bytes;
        const std::size_t start = std::max<std::size_t>(recovered.damage->offset / 16, 3) * 16 - 48;
        terminal::print(cat("\nAround that byte\n", hexDump(bytes.substr(start, 96), start)));
    } else if (report.row && inspection.payload().envelope.isNull()) {
        printSection({}, shortened(report.row->payload, 4000));
    }
    if (report.row && report.row->failure) {
        printSection({}, report.row->failure->exception);
    }
}

void printReport(const Invocation& invocation, const JobReport& report, const Settings& settings) {
    const auto form = invocation.text("as");
    const Inspection& inspection = *report.inspection;
    if (!form) {
        invocation.wantsJson() ? terminal::print(reportJson(report, settings)) : printForPeople(report);
    } else if (form == "markdown") {
        terminal::print(reportMarkdown(report));
    } else if (form == "php") {
        terminal::print(phpSourceOf(inspection.data));
    } else if (form == "hex") {
        terminal::print(hexDump(inspection.recovered.bytes, 0));
    } else if (form == "raw") {
        terminal::print(terminal::outputIsTerminal() ? printable(inspection.recovered.bytes, Lines::Keep)
                                                     : inspection.recovered.bytes);
    } else {
        throw UsageError(cat("--as must be markdown, php, raw or hex, not \"", *form, "\"."));
    }
}

/// Makes the report, and once more if a person at a terminal can give the key that it lacks.
JobReport askingForKey(const php::Keyring& keys, const std::function<JobReport()>& makeReport) {
    JobReport report = makeReport();
    const std::string& sealed = report.inspection->recovered.sealed;
    if (sealed.empty() || !terminal::canAsk() || !terminal::outputIsTerminal()) {
        return report;
    }
    const char* typed = getpass("The job is encrypted. Its APP_KEY, or Enter to go on without: ");
    if (!typed || trimmed(typed).empty()) {
        return report;
    }
    keys.lend(typed, sealed);
    return makeReport();
}

int runShow(const Invocation& invocation) {
    const std::vector<std::string> arguments = invocation.arguments();
    const bool isBatch = arguments.at(1) == "batch";
    const JobKind kind = isBatch ? JobKind::Waiting : invocation.jobKind(1);
    const OpenedSource opened = invocation.openSource();
    const auto workspace = opened.source.open(Access::Read);
    const Settings& settings = workspace->settings();
    const ReportOptions options{.notes = noteOptionsFor(opened.source, invocation.has("strict"))};
    ModelLookup lookup;
    const auto print = [&](JobReport report) {
        fetchModels(report, *workspace, lookup, Secrets::Shown);
        printReport(invocation, report, settings);
    };
    if (isBatch) {
        const auto batch = workspace->requireBatches().find(arguments.at(2));
        if (!batch) {
            throw Error(cat("There is no batch ", arguments.at(2), '.'));
        }
        print(reportOnBatch(*batch, options));
        return 0;
    }
    for (const JobId id : idsNamed(*workspace, kind, arguments.at(2))) {
        const auto row = workspace->requireList(kind).find(id);
        if (!row) {
            throw Error(cat("The ", nounOf(kind), ' ', id, " has just left the table."));
        }
        print(askingForKey(settings.keys, [&] { return reportOnRow(*row, settings, options); }));
    }
    return 0;
}

int runDecode(const Invocation& invocation) {
    const Settings settings = readSettings(invocation.sourceRequest());
    const std::string input = readInput(invocation.arguments().empty() ? "-" : invocation.arguments().front());
    if (trimmed(input).empty()) {
        throw Error("There is nothing to decode.",
                    "Give a payload or a PHP-serialized value, in a file or on standard input.");
    }
    const JobReport report = askingForKey(settings.keys, [&] {
        return reportOnPasted(input, settings.keys, {.notes = {.strict = invocation.has("strict")}});
    });
    printReport(invocation, report, settings);
    if (!report.inspection->payload().isReadable()) {
        throw Error(report.inspection->payload().problem);
    }
    return 0;
}

} // namespace

Command showCommand() {
    return {.name = "show",
            .usage = "SOURCE job|failed|batch ID",
            .summary = "Explain one job, by row id or uuid, or a batch's options.",
            .leastArguments = 3,
            .mostArguments = 3,
            .options = reportOptions(),
            .run = runShow};
}

Command decodeCommand() {
    return {.name = "decode",
            .usage = "[FILE]",
            .summary = "Decode a payload or a serialized value, from a file or standard input.",
            .mostArguments = 1,
            .options = reportOptions(),
            .run = runDecode};
}

} // namespace qs
