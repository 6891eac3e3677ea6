#include "monitor/job_report.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/shapes.h"
#include "queue/job_json.h"

#include <QFileInfo>

#include <algorithm>

namespace qs {
namespace {

JobReport reportOn(Recovered recovered, const ReportOptions& options) {
    JobReport report;
    for (const std::size_t position : options.trail) {
        std::vector<ChainLink> links = linksOf(recovered.data());
        if (position >= links.size()) {
            break;
        }
        report.explanation = links[position].inBatch
                                 ? "A job of a batch in the chain. It is queued when the batch starts."
                                 : "A link of the chain. It is queued once the one before it has succeeded.";
        recovered = {.payload = payloadAround(std::move(links[position].command))};
    }
    report.inspection = std::make_shared<const Inspection>(std::move(recovered), options.notes, options.secrets);
    const Inspection& inspection = *report.inspection;
    report.title = shortNameOf(inspection.payload());
    if (const auto& bare = inspection.recovered.bare) {
        report.title = bare->isObject() ? shortened(php::shortClass(realNameOf(*bare)), 200) : "A PHP value";
    }
    report.facts = factsOf(inspection.payload());
    constexpr std::size_t mostModels = 20;
    for (const ModelReference& reference :
         std::span(inspection.models).first(std::min(inspection.models.size(), mostModels))) {
        report.models.push_back({.reference = reference});
    }
    return report;
}

std::vector<TracedException> tracedExceptions(std::string_view text, const std::string& projectFolder) {
    constexpr std::size_t mostExceptions = 20;
    const std::vector<Exception> exceptions = parseExceptions(text);
    const std::vector<std::vector<Frame>> traces = parseTraces(text);
    std::vector<TracedException> traced;
    for (std::size_t index = 0; index < std::min(exceptions.size(), mostExceptions); ++index) {
        const Exception& exception = exceptions[index];
        std::vector<ReportFrame> frames;
        if (!exception.file.empty()) {
            frames.push_back({{exception.file, exception.line, {}}, fileInProject(exception.file, projectFolder)});
        }
        for (const Frame& frame : traces[index]) {
            frames.push_back({frame, fileInProject(frame.file, projectFolder)});
        }
        traced.push_back({exception, std::move(frames)});
    }
    return traced;
}

} // namespace

std::vector<Note> JobReport::notes() const {
    std::vector<Note> all = inspection->recovered.bare ? std::vector<Note>() : notesOn(inspection->payload(), models);
    all.insert(all.end(), inspection->notes.begin(), inspection->notes.end());
    std::ranges::stable_sort(all, {}, &Note::level);
    return all;
}

JobReport reportOnRow(Job row, const Settings& settings, const ReportOptions& options, const JobReport* earlier) {
    const auto exceptionOf = [](const Job& job) { return job.failure ? std::string_view(job.failure->exception) : ""; };
    const bool known = earlier && earlier->row && earlier->row->payload == row.payload &&
                       exceptionOf(*earlier->row) == exceptionOf(row);
    JobReport report = known ? *earlier : reportOn(recoverStored(row.payload, settings.keys), options);
    if (options.trail.empty()) {
        const DecodedJob job(row, settings, settings.now());
        report.state = job.state();
        report.explanation = explainState(job, settings.retryAfterOf(job.row().queue));
        report.facts = factsOf(row, report.inspection->payload());
        if (!known) {
            report.exceptions = tracedExceptions(exceptionOf(row), options.projectFolder);
        }
    }
    report.row = std::make_shared<const Job>(std::move(row));
    return report;
}

JobReport reportOnPasted(std::string_view text, const php::Keyring& keys, const ReportOptions& options) {
    return reportOn(recoverPasted(text, keys), options);
}

JobReport reportOnBatch(const Batch& batch, const ReportOptions& options) {
    Recovered recovered = recoverPasted(batch.options, {});
    // PostgreSQL's base64 is how Laravel stores them, and no repair.
    if (!contains(batch.options, ":")) {
        recovered.repairs.clear();
    }
    JobReport report = reportOn(std::move(recovered), {.secrets = options.secrets});
    const php::Value& stored = report.inspection->data;
    report.title = batch.name.empty() ? "Batch" : shortened(batch.name, 200);
    report.explanation = "The batch's options, and the callbacks that run as it goes.";
    report.facts = {{"Batch", batch.id, Fact::Link::Batch},
                    {"Jobs", cat(words::number(batch.doneJobs()), " done of ", words::number(batch.total))},
                    {"On a failure", stored["allowFailures"].isTrue() ? "it goes on" : "it is cancelled"}};
    for (const auto& [label, key] : {std::pair{"Connection", "connection"}, {"Queue", "queue"}}) {
        if (stored[key].isString()) {
            report.facts.push_back({label, shortened(stored[key].text, 1000)});
        }
    }
    return report;
}

void fetchModels(JobReport& report, Workspace& workspace, ModelLookup& lookup, Secrets secrets,
                 const std::stop_token& stop) {
    // An id that is cut short would name another row.
    if (report.inspection->recovered.damage) {
        return;
    }
    for (FetchedModel& model : report.models) {
        model = lookup.fetch(workspace, std::move(model.reference), stop);
        if (secrets == Secrets::Masked) {
            model.masked = maskSecrets(model.rows);
        }
    }
}

NoteOptions noteOptionsFor(const Source& source, bool strict) {
    const std::map<std::string_view, std::size_t> limits{
        {"SQS", 1'048'576},    {"Beanstalkd", 65'535},        {"Redis", 536'870'912},   {"MariaDB", 16'777'216},
        {"MySQL", 67'108'864}, {"PostgreSQL", 1'073'741'823}, {"SQLite", 1'000'000'000}};
    const auto known =
        std::ranges::find_if(limits, [&](const auto& limit) { return contains(source.product, limit.first); });
    return known == limits.end() ? NoteOptions{strict} : NoteOptions{strict, std::string(known->first), known->second};
}

std::string fileInProject(std::string_view tracedFile, const std::string& projectFolder) {
    constexpr std::size_t longestPath = 1000;
    if (projectFolder.empty() || !tracedFile.ends_with(".php") || tracedFile.size() > longestPath) {
        return {};
    }
    const QString root = QFileInfo(toQString(projectFolder)).canonicalFilePath() + u'/';
    const QString path = toQString(tracedFile).replace(u'\\', u'/');
    // A package's app/Thing.php is not the project's.
    const qsizetype last = path.contains(u"/vendor/") ? path.indexOf(u"/vendor/") : path.lastIndexOf(u'/') - 1;
    for (qsizetype at = path.indexOf(u'/'); at >= 0 && at <= last; at = path.indexOf(u'/', at + 1)) {
        if (const QFileInfo file(root + path.mid(at + 1)); file.isFile() && file.canonicalFilePath().startsWith(root)) {
            return file.canonicalFilePath().toStdString();
        }
    }
    return {};
}

std::string reportJson(const JobReport& report, const Settings& settings) {
    const std::vector<Note> notes = report.notes();
    const std::optional<DecodedJob> job =
        report.state ? std::optional(DecodedJob(*report.row, settings, settings.now())) : std::nullopt;
    return inspectionJson(job ? &*job : nullptr, *report.inspection, notes, report.models);
}

} // namespace qs
