#pragma once

#include "monitor/job_facts.h"
#include "queue/inspection.h"

namespace qs {

struct ReportFrame : Frame {
    /// The same file in the project's folder; empty when it is not there.
    std::string localFile;
};

struct TracedException : Exception {
    /// Where it was thrown, and then its trace.
    std::vector<ReportFrame> frames;
};

/// What to make a report of, once its subject is known.
struct ReportOptions {
    NoteOptions notes;
    Secrets secrets = Secrets::Shown;
    /// The chain links to open, one inside the other, by their positions.
    std::vector<std::size_t> trail;
    /// For the frames of a trace.
    std::string projectFolder;
};

/// All that the inspector and `show` say about a job, a link of its chain, a batch or a pasted value.
struct JobReport {
    std::string title;
    std::string explanation;
    /// Only a job in a list has these.
    std::shared_ptr<const Job> row;
    std::optional<JobState> state;
    std::vector<TracedException> exceptions;

    std::shared_ptr<const Inspection> inspection;
    std::vector<Fact> facts;
    /// The first of the inspection's models; they have no remark until they have been fetched.
    std::vector<FetchedModel> models;

    /// The gravest first.
    std::vector<Note> notes() const;
};

/// What an `earlier` report has decoded is used again, if it was made with the same options and keys.
JobReport reportOnRow(Job row, const Settings& settings, const ReportOptions& options,
                      const JobReport* earlier = nullptr);
JobReport reportOnPasted(std::string_view text, const php::Keyring& keys, const ReportOptions& options);
/// A batch's options and callbacks. The batch must come from BatchStore::find().
JobReport reportOnBatch(const Batch& batch, const ReportOptions& options);

void fetchModels(JobReport& report, Workspace& workspace, ModelLookup& lookup, Secrets secrets,
                 const std::stop_token& stop = {});

NoteOptions noteOptionsFor(const Source& source, bool strict);

/// A trace names files as the worker saw them, perhaps in a container. Empty unless it is a PHP file of the project.
std::string fileInProject(std::string_view tracedFile, const std::string& projectFolder);

/// As `show --json` and `decode --json` print it.
std::string reportJson(const JobReport& report, const Settings& settings);
/// For an issue or a chat.
std::string reportMarkdown(const JobReport& report);

} // namespace qs
