#include "app/command.h"

#include "app/terminal.h"
#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "monitor/listing.h"

#include <QFileInfo>

namespace qs {
namespace {

ExportFormat exportFormatOf(const Invocation& invocation) {
    const std::string name =
        invocation.text("format").value_or(invocation.text("output").value_or("").ends_with(".csv") ? "csv" : "jsonl");
    if (name != "csv" && name != "jsonl") {
        throw UsageError(cat("--format must be jsonl or csv, not \"", name, "\"."));
    }
    return name == "csv" ? ExportFormat::Csv : ExportFormat::JsonLines;
}

int runExport(const Invocation& invocation) {
    const JobKind kind = invocation.jobKind(1);
    const Filter filter = invocation.filter(Filter::Rows::Jobs);
    const ExportFormat format = exportFormatOf(invocation);
    const auto path = invocation.text("output");
    if (path && QFileInfo::exists(toQString(*path))) {
        throw Error(cat(*path, " exists already."), "Remove it, or name another file.");
    }
    const auto workspace = invocation.openSource().source.open(Access::Read);
    if (!path) {
        exportJobs(*workspace, kind, filter, format, terminal::write);
        return 0;
    }
    std::int64_t rows = 0;
    terminal::Progress progress;
    writeOutput(*path, [&](const auto& write) {
        rows = exportJobs(*workspace, kind, filter, format, write, progress.reporter("Exporting"));
    });
    terminal::note(cat("Wrote ", words::count(rows, nounOf(kind)), " to ", *path, '.'));
    return 0;
}

} // namespace

Command exportCommand() {
    return {.name = "export",
            .usage = "SOURCE job|failed [--filter QUERY] [--format jsonl|csv] [--output FILE]",
            .summary = "Write a list of jobs as JSON Lines or CSV.",
            .leastArguments = 2,
            .mostArguments = 2,
            .options = {{"filter", "Only the rows that match.", "QUERY"},
                        {"format", "jsonl or csv. Default: csv for a .csv file, else jsonl.", "NAME"},
                        {"output", "A new file, instead of standard output.", "FILE"}},
            .run = runExport};
}

} // namespace qs
