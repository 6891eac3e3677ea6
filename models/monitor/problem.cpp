#include "monitor/problem.h"

#include "base/text.h"

#include <algorithm>
#include <array>

namespace qs {
namespace {

constexpr auto problemKinds = std::to_array<ProblemKind>({
    {"no-worker", Severity::Error, SubjectKind::Queue, "No worker is taking jobs",
     "Jobs have long been ready, none is running, and none is being taken.",
     "Start a worker whose --queue names this queue. If one is running, look for maintenance mode, or for a queue "
     "ahead of this one in its list that never empties."},
    {"orphan-lock", Severity::Error, SubjectKind::Lock, "A lock has no job",
     "Its job was killed or deleted. Until it expires, a unique lock drops each new dispatch, and an overlap lock "
     "sends each job back until its tries are spent.",
     "Release it.", "unlock SOURCE", "Release"},
    {"crash-loop", Severity::Error, SubjectKind::Job, "A job keeps killing its worker",
     "It is taken again and again, and its worker never reports back: it times out, or runs out of memory. Each round "
     "also stops that worker's other work.",
     "Look in the worker's log for the cause. Meanwhile delay the job, or move it to a queue that no worker takes."},
    {"timeout-exceeds-retry-after", Severity::Error, SubjectKind::Job, "A job can run twice",
     "It may run for longer than retry_after. A second queue:work then takes it while the first is still running it.",
     "Raise retry_after in config/queue.php above the longest timeout, or lower the timeout."},
    {"duplicate-uuid", Severity::Error, SubjectKind::Job, "A job exists twice",
     "A job that is queued twice runs twice. One that is queued and also failed is queued a second time by a retry, "
     "and its next failure cannot be recorded.",
     "Delete the second copy.", "delete SOURCE job --copies", "Delete the copies"},
    {"attempts-near-limit", Severity::Error, SubjectKind::Job, "A job's attempts are about to overflow",
     "Past what the attempts column holds, the job cannot be reserved. Before Laravel 12.54 it then blocks every job "
     "behind it; later versions fail it.",
     "Widen the column in a migration, and find out why the job is released so often."},
    {"unreadable-payload", Severity::Error, SubjectKind::Job, "A payload cannot be read",
     "No worker can run this job. It fails when its turn comes.",
     "Open it to see what is left of it. Dispatch it again from the application, and delete this one."},
    {"batch-missing-jobs", Severity::Error, SubjectKind::Batch, "A batch waits for jobs that are gone",
     "They were deleted, or lost with a worker, without the batch being told. It can never finish, and its then and "
     "finally callbacks never run.",
     "Repair it, which counts those jobs as done. Dispatch their work again from the application.",
     "batch SOURCE repair", "Repair"},
    {"batch-stranded", Severity::Error, SubjectKind::Batch, "A batch is stranded behind a failed chain link",
     "The batch has counted the later links, but only the failed job can dispatch them. Even its finally callback "
     "waits.",
     "Mend the cause, and retry the failures.", "batch SOURCE retry", "Retry the failures"},
    {"queue-paused", Severity::Warning, SubjectKind::Queue, "A queue is paused",
     "Workers take no job from it, while dispatching goes on.", "Resume it, if the pause has served its purpose.",
     "resume SOURCE", "Resume"},
    {"backlog-growing", Severity::Warning, SubjectKind::Queue, "A backlog is growing",
     "Jobs arrive faster than they are taken, so the wait gets longer.",
     "Add workers for this queue, or make its jobs quicker."},
    {"overlap-burning-attempts", Severity::Warning, SubjectKind::Job, "A lock is using up a job's tries",
     "Each time WithoutOverlapping sends a job back, that counts as an attempt. The job can fail without ever having "
     "run.",
     "Give the job retryUntil() and maxExceptions in place of tries, and the middleware a releaseAfter()."},
    {"expired-reservation", Severity::Warning, SubjectKind::Job, "A worker took a job and never finished it",
     "The worker died, or the job is still running after retry_after. The next free worker takes it again.",
     "If no worker is still running it, release it.", "release SOURCE", "Release"},
    {"batch-bad-counters", Severity::Warning, SubjectKind::Batch, "A batch's counters are wrong",
     "Its progress misleads, and its callbacks run at the wrong time or never.", "Repair it.", "batch SOURCE repair",
     "Repair"},
});

const ProblemKind* kindWithCode(std::string_view code) {
    return &problemKinds.at(
        static_cast<std::size_t>(std::ranges::find(problemKinds, code, &ProblemKind::code) - problemKinds.begin()));
}

/// As one word for a shell.
std::string shellWord(const std::string& text) {
    const auto isPlain = [](char byte) {
        return std::isalnum(static_cast<unsigned char>(byte)) != 0 || contains("-_.:/", {&byte, 1});
    };
    return !text.empty() && std::ranges::all_of(text, isPlain) ? text : shellQuoted(text);
}

} // namespace

std::string_view nameOf(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

std::vector<Finding> Problem::matching(const Filter& filter) const {
    std::vector<Finding> found;
    std::ranges::copy_if(findings, std::back_inserter(found), [&](const Finding& finding) {
        return filter.matchesText(cat(kind->code, '\n', nameOf(kind->severity), '\n', kind->title, '\n',
                                      finding.subject, '\n', finding.evidence));
    });
    return found;
}

std::string Problem::fixFor(const Finding& finding, const std::vector<std::string>& source) const {
    if (kind->command.empty() || fixes.empty()) {
        return std::string(kind->advice);
    }
    constexpr std::string_view placeholder = "SOURCE";
    std::vector<std::string> arguments(source.size());
    std::ranges::transform(source, arguments.begin(), shellWord);
    std::string command = finding.command.empty() ? cat(kind->command, finding.subject.starts_with('-') ? " -- " : " ",
                                                        shellWord(finding.subject))
                                                  : finding.command;
    command.replace(command.find(placeholder), placeholder.size(), join(arguments, " "));
    return cat(kind->advice, " Run: queuescope ", command);
}

void Problems::add(std::string_view code, const std::function<Finding()>& describe) {
    Problem& problem = m_byKind[kindWithCode(code)];
    ++problem.count;
    if (problem.findings.size() < Problem::mostFindings) {
        problem.findings.push_back(describe());
    }
}

void Problems::addFix(std::string_view code, Action fix) {
    if (fix.size() > 0) {
        m_byKind.at(kindWithCode(code)).fixes.push_back(std::move(fix));
    }
}

std::vector<Problem> Problems::take() {
    std::vector<Problem> problems;
    for (auto& [kind, problem] : std::exchange(m_byKind, {})) {
        problem.kind = kind;
        problems.push_back(std::move(problem));
    }
    return problems;
}

} // namespace qs
