#include "monitor/diagnosis.h"

#include "actions/batch_actions.h"
#include "actions/cache_actions.h"
#include "actions/interrupted.h"
#include "actions/retry.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "monitor/job_checks.h"
#include "monitor/queue_checks.h"
#include "queue/survey.h"

#include <algorithm>

namespace qs {
namespace {

constexpr std::chrono::milliseconds secondLookAfter(300);
constexpr std::string_view changingReason = "It is changing right now.";

bool looksWrong(const CountedBatch& counted) {
    return counted.verdict() == BatchState::MissingJobs || counted.verdict() == BatchState::Stranded ||
           !counted.counterFault().empty();
}

std::vector<Batch> batchesWorthCounting(Workspace& workspace) {
    std::vector<Batch> batches = workspace.batches() ? workspace.batches()->all() : std::vector<Batch>();
    std::erase_if(batches, [](const Batch& batch) {
        return (batch.finishedAt || batch.total == 0) && CountedBatch{batch}.counterFault().empty();
    });
    return batches;
}

/// Takes back each verdict that a fresh look does not repeat.
void lookAgain(Workspace& workspace, const std::vector<LinkedLock*>& locks, const std::vector<CountedBatch*>& batches) {
    std::map<std::string, std::string> owners;
    // All locks take part, because the others show which argument a class's ids come from.
    LockLinker linker(workspace.settings(), locks.empty() ? std::vector<Lock>() : readLocks(workspace));
    std::vector<Batch> unchanged;
    unchanged.reserve(batches.size());
    for (const CountedBatch* counted : batches) {
        unchanged.push_back(counted->batch);
    }
    BatchCensus census(std::move(unchanged));
    surveyJobs(workspace, JobKind::Waiting, [&](const DecodedJob& job) {
        linker.see(job);
        census.see(job);
    });
    for (const LinkedLock& again : linker.finish("")) {
        if (again.subject.orphan) {
            owners.emplace(again.lock.key, again.lock.owner);
        }
    }
    for (LinkedLock* linked : locks) {
        const auto again = owners.find(linked->lock.key);
        linked->subject.orphan = again != owners.end() && again->second == linked->lock.owner;
        linked->unknown = linked->subject.orphan ? "" : changingReason;
    }
    for (std::size_t index = 0; const CountedBatch& again : census.finish(workspace)) {
        CountedBatch& counted = *batches.at(index++);
        const auto now = workspace.requireBatches().find(counted.batch.id);
        counted.changing = !now || !hasSameCounters(*now, counted.batch) || again.verdict() != counted.verdict() ||
                           again.counterFault() != counted.counterFault();
    }
}

void checkWaiters(Workspace& workspace, const LinkedLock& linked, Problems& problems) {
    const std::span waiters(linked.waiters);
    for (Job& row : workspace.requireJobs().findAll(waiters.last(std::min(waiters.size(), Problem::mostFindings)))) {
        const DecodedJob job(std::move(row), workspace.settings(), 0);
        const JobOptions options = readJobOptions(job.payload().envelope, "maxTries");
        const std::int64_t attempts = job.row().attempts;
        const std::int64_t tries = options.tries.value_or(1);
        if (attempts > 0 && tries > 0 && !options.retryUntil && (linked.subject.orphan || attempts * 2 >= tries)) {
            problems.add("overlap-burning-attempts", [&] {
                return Finding{cat(job.row().id),
                               cat(shortNameOf(job.payload()), " has spent ", attempts, " of ",
                                   options.tries ? words::count(tries, "try", "tries") : "the worker's tries",
                                   ", and waits for the lock \"", linked.subject.id, "\", which ",
                                   linked.holder           ? cat("job ", *linked.holder)
                                   : linked.subject.orphan ? "no job"
                                                           : "something",
                                   " holds.")};
            });
        }
    }
}

void checkLocks(Workspace& workspace, const std::vector<LinkedLock>& locks, Problems& problems) {
    const UnixTime now = workspace.settings().now();
    std::vector<Lock> orphans;
    for (const LinkedLock& linked : locks) {
        if (linked.lock.isExpired(now)) {
            continue;
        }
        if (const LockSubject& subject = linked.subject; subject.orphan) {
            orphans.push_back(linked.lock);
            problems.add("orphan-lock", [&] {
                return Finding{linked.lock.key,
                               cat("The ", nameOf(subject.kind), " lock", subject.className.empty() ? "" : " of ",
                                   php::shortClass(subject.className),
                                   subject.id.empty() ? "" : cat(" with the id \"", subject.id, '"'), " is held by no ",
                                   subject.kind == LockKind::Unique ? "queued" : "running", " job, and ",
                                   linked.lock.expiration - now > longestSpan / 2
                                       ? "never expires"
                                       : "expires in " + words::span(linked.lock.expiration - now),
                                   '.')};
            });
        }
        if (linked.subject.kind == LockKind::Overlap && !linked.waiters.empty()) {
            checkWaiters(workspace, linked, problems);
        }
    }
    problems.addFix("orphan-lock", releaseLocksAction(orphans));
}

void checkBatches(const Diagnosis& diagnosis, Problems& problems) {
    std::map<std::string_view, std::vector<std::string>> toRepair;
    std::vector<JobId> toRetry;
    for (const auto& [id, counted] : diagnosis.batches) {
        const auto report = [&](std::string_view code, const std::string& evidence) {
            problems.add(code, [&] { return Finding{counted.batch.id, cat(counted.batch.title(), ": ", evidence)}; });
        };
        if (const std::string fault = counted.changing ? "" : counted.counterFault(); !fault.empty()) {
            report("batch-bad-counters", fault);
            toRepair["batch-bad-counters"].push_back(id);
        }
        if (counted.verdict() == BatchState::MissingJobs) {
            report("batch-missing-jobs",
                   cat(words::number(counted.batch.pending), " of ", words::count(counted.batch.total, "job"),
                       " pending, and ", words::number(counted.missing()), " of those neither queued nor failed."));
            toRepair["batch-missing-jobs"].push_back(id);
        } else if (counted.verdict() == BatchState::Stranded) {
            report("batch-stranded", cat(words::count(counted.stranded(), "link waits", "links wait"), " behind ",
                                         words::count(std::ssize(counted.failures), "failed job"), '.'));
            std::ranges::transform(counted.failures, std::back_inserter(toRetry), &CountedBatch::FailedMember::id);
        }
    }
    for (auto& [code, ids] : toRepair) {
        problems.addFix(code, repairBatchesAction(std::move(ids)));
    }
    problems.addFix("batch-stranded", retryAction(std::move(toRetry)));
}

} // namespace

const CountedBatch* Diagnosis::countOf(const Batch& batch) const {
    const auto found = batches.find(batch.id);
    return found != batches.end() && hasSameCounters(found->second.batch, batch) ? &found->second : nullptr;
}

std::string Diagnosis::explain(const Batch& batch) const {
    const CountedBatch* counted = countOf(batch);
    return counted ? std::string(
                         trimmed(cat(counted->explanation(), ' ', counted->changing ? "" : counted->counterFault())))
                   : CountedBatch{.batch = batch, .changing = true}.explanation();
}

std::vector<Batch> Diagnosis::matchingBatches(Workspace& workspace, const Filter& filter) const {
    std::vector<Batch> listed = workspace.batches() ? workspace.batches()->all() : std::vector<Batch>();
    for (Batch& batch : listed) {
        const CountedBatch* counted = countOf(batch);
        batch.verdict = counted ? counted->verdict() : std::nullopt;
    }
    std::erase_if(listed, [&](const Batch& batch) { return !filter.matches(batch); });
    return listed;
}

Diagnosis diagnose(Workspace& workspace, Diagnosis::Scope scope, const OnProgress& progress) {
    using Scope = Diagnosis::Scope;
    constexpr std::size_t rowsPerReport = 20'000;
    const bool everything = scope == Scope::Everything;
    const std::int64_t tokenAtStart = workspace.changeToken();
    Problems problems;
    LockLinker linker(workspace.settings(), scope == Scope::Batches ? std::vector<Lock>() : readLocks(workspace));
    BatchCensus census(scope == Scope::Locks ? std::vector<Batch>() : batchesWorthCounting(workspace));
    JobChecks jobChecks(workspace, problems);
    QueueChecks queueChecks(workspace, problems);
    const auto startedAt = Steady::now();
    if (std::size_t seen = 0; everything || linker.needsJobs() || census.needsJobs()) {
        surveyJobs(workspace, JobKind::Waiting, [&](const DecodedJob& job) {
            linker.see(job);
            census.see(job);
            if (everything) {
                jobChecks.see(job);
                queueChecks.see(job);
            }
            ++seen;
            if (seen % rowsPerReport == 0 && progress && !progress(seen)) {
                throw Cancelled();
            }
        });
    }
    Diagnosis diagnosis{.locks = linker.finish(whyJobsMayBeUnseen(workspace))};
    std::vector<LinkedLock*> doubtedLocks;
    std::vector<CountedBatch*> doubtedBatches;
    for (LinkedLock& linked : diagnosis.locks) {
        if (linked.subject.orphan && !linked.lock.isExpired(workspace.settings().now())) {
            doubtedLocks.push_back(&linked);
        }
    }
    for (CountedBatch& counted : census.finish(workspace)) {
        if (CountedBatch& kept = diagnosis.batches[counted.batch.id] = std::move(counted); looksWrong(kept)) {
            doubtedBatches.push_back(&kept);
        }
    }
    const bool hasTwins = everything && jobChecks.findTwins();
    if (const bool doubts = !doubtedLocks.empty() || !doubtedBatches.empty();
        (doubts || hasTwins) && !workspace.settings().fixedNow) {
        diagnosis.waited = waitUntil(startedAt + secondLookAfter);
        if (doubts && (workspace.changeToken() != tokenAtStart || !workspace.settings().cacheIsInDatabase)) {
            lookAgain(workspace, doubtedLocks, doubtedBatches);
        }
    }
    if (everything) {
        jobChecks.finish();
        diagnosis.waited += queueChecks.finish();
        checkLocks(workspace, diagnosis.locks, problems);
        checkBatches(diagnosis, problems);
        diagnosis.problems = problems.take();
    }
    return diagnosis;
}

std::vector<Batch> judgedBatches(Workspace& workspace, const Filter& filter) {
    return diagnose(workspace, Diagnosis::Scope::Batches).matchingBatches(workspace, filter);
}

std::vector<LinkedLock> matchingLocks(Workspace& workspace, const Filter& filter) {
    std::vector<LinkedLock> locks = diagnose(workspace, Diagnosis::Scope::Locks).locks;
    std::erase_if(locks, [&](const LinkedLock& linked) {
        return !filter.matches(linked.lock, linked.subject, workspace.settings().now());
    });
    return locks;
}

} // namespace qs
