#include "monitor/alert_rules.h"

#include "base/text.h"
#include "base/words.h"
#include "queue/cause.h"
#include "queue/glance.h"

#include <algorithm>
#include <numeric>

namespace qs {
namespace {

using FailureVisitor = std::function<void(Job&)>;

/// By primary key, because a scan of a server fetches whole slices however few rows are wanted.
void visitFailuresBetween(FailureStore& failures, JobId after, JobId through, const FailureVisitor& visit) {
    constexpr JobId idsAtOnce = 200;
    for (; after < through; after += idsAtOnce) {
        std::vector<JobId> ids(static_cast<std::size_t>(std::min(idsAtOnce, through - after)));
        std::iota(ids.begin(), ids.end(), after + 1);
        std::ranges::for_each(failures.findAll(ids), visit);
    }
}

/// Leaves out the newest `skipped`.
void visitNewestFailures(FailureStore& failures, std::int64_t skipped, std::int64_t wanted,
                         const FailureVisitor& visit) {
    std::int64_t position = 0;
    failures.scan({.newestFirst = true}, [&](std::vector<Job>& slice) {
        for (Job& row : slice) {
            ++position;
            if (position > skipped && position <= skipped + wanted) {
                visit(row);
            }
        }
        return position < skipped + wanted;
    });
}

Alert batchAlert(const Batch& batch, bool missedJobs) {
    const BatchState state = batch.state();
    const std::string_view ending = state == BatchState::Finished    ? " has finished"
                                    : state == BatchState::Cancelled ? " was cancelled"
                                                                     : " has ended with failures";
    return {AlertKind::Batch, batch.id, cat("The batch ", batch.title(), ending),
            // A repair counts the jobs that are gone as done.
            missedJobs ? "It was missing jobs, which may never have run."
                       : cat(words::number(batch.doneJobs()), " of ", words::count(batch.total, "job"), " done",
                             batch.failedJobs() > 0 ? cat(", ", words::number(batch.failedJobs()), " failed.") : ".")};
}

bool mayStillEnd(BatchState state) {
    return state != BatchState::Finished && state != BatchState::Cancelled;
}

} // namespace

bool RecentlySeen::see(const std::string& key, UnixTime time) {
    const auto [entry, isFirst] = m_lastSeen.try_emplace(key, time);
    const bool isNew = isFirst || time - entry->second > m_memory;
    entry->second = std::max(entry->second, time);
    return isNew;
}

void RecentlySeen::forgetOld(UnixTime now) {
    std::erase_if(m_lastSeen, [&](const auto& entry) { return now - entry.second > m_memory; });
}

std::vector<Alert> WaitRule::look(const Snapshot& snapshot, Seconds threshold) {
    std::vector<Alert> alerts;
    std::set<std::string> late;
    for (const auto& [queue, counts] : snapshot.queues) {
        const Seconds wait = snapshot.oldestWait(counts).value_or(0);
        const bool wasLate = m_late && m_late->contains(queue);
        if (wait <= (wasLate ? threshold / 2 : threshold)) {
            continue;
        }
        late.insert(queue);
        if (m_late && !wasLate) {
            alerts.push_back({AlertKind::Wait, queue, cat("A job has waited ", words::span(wait), " on ", queue),
                              cat(words::count(counts.ready + counts.expired, "job is", "jobs are"), " due, and ",
                                  words::number(counts.reserved), " running.")});
        }
    }
    m_late = std::move(late);
    return alerts;
}

std::vector<Alert> ProblemRule::look(const Diagnosis& diagnosis, UnixTime now) {
    // Diagnoses of a large source can be further apart than the memory is long.
    for (const std::string& key : m_present.value_or(std::set<std::string>())) {
        m_recent.see(key, now);
    }
    m_recent.forgetOld(now);
    std::vector<Alert> alerts;
    std::set<std::string> present;
    for (const Problem& problem : diagnosis.problems) {
        const ProblemKind& kind = *problem.kind;
        const Finding* firstNew = nullptr;
        for (const Finding& finding : problem.findings) {
            // The same trouble passes from job to job.
            const std::string key = cat(kind.code, '\n', kind.subjectKind == SubjectKind::Job ? "" : finding.subject);
            present.insert(key);
            if (m_recent.see(key, now) && !firstNew) {
                firstNew = &finding;
            }
        }
        if (firstNew && m_present) {
            alerts.push_back({AlertKind::Problem, std::string(kind.code), std::string(kind.title), firstNew->evidence});
        }
    }
    m_present = std::move(present);
    return alerts;
}

std::vector<Alert> CauseRule::look(Workspace& workspace, Mark mark) {
    constexpr std::int64_t pastRows = 200;
    constexpr std::int64_t mostNewRows = 20'000;
    const bool byId = mark.lastId > 0;
    const std::int64_t added = std::min(mostNewRows, byId ? mark.lastId - m_read.lastId : mark.count - m_read.count);
    FailureStore* failures = workspace.failures();
    if (added <= 0 || !failures) {
        m_read = mark;
        return {};
    }
    const auto visit = [&](std::int64_t skipped, std::int64_t wanted, const FailureVisitor& visitor) {
        const JobId through = mark.lastId - skipped;
        byId ? visitFailuresBetween(*failures, std::max<JobId>(0, through - wanted), through, visitor)
             : visitNewestFailures(*failures, skipped, wanted, visitor);
    };
    const UnixTime now = workspace.settings().now();
    // A copy, so that a read that fails midway loses no alert.
    RecentlySeen recent = m_recent;
    if (!m_knowsPast) {
        visit(added, pastRows, [&](const Job& row) {
            recent.see(Cause::of(row.failure->exception).id(), std::min(now, row.failure->failedAt.value_or(now)));
        });
    }
    recent.forgetOld(now);
    std::vector<Alert> alerts;
    // An id can be given out before its row is committed, so the next look starts after the last row that was there.
    JobId lastFound = mark.lastId - added;
    visit(0, added, [&](Job& row) {
        lastFound = row.id;
        const Cause cause = Cause::of(row.failure->exception);
        if (std::string id = cause.id(); recent.see(id, now)) {
            const DecodedJob job(std::move(row), workspace.settings(), now);
            const std::string name = glance::displayName(job);
            alerts.push_back({AlertKind::Cause, std::move(id),
                              cat(name.empty() ? "A job" : php::shortClass(name), " fails for a new cause"),
                              Exception{cause.className, cause.message}.headline()});
        }
    });
    m_recent = std::move(recent);
    m_knowsPast = true;
    m_read = {byId ? lastFound : 0, mark.count};
    return alerts;
}

std::vector<Alert> BatchRule::follow(Workspace& workspace, const Diagnosis& diagnosis) {
    constexpr std::size_t mostFollowed = 100;
    std::vector<Alert> alerts = lookUp(workspace, [&](const std::string& id, BatchState state) {
        const auto found = diagnosis.batches.find(id);
        return found == diagnosis.batches.end() || found->second.batch.state() != state;
    });
    std::map<std::string, BatchState> states;
    m_missingJobs.clear();
    // Laravel's ids are ordered by time. A diagnosis may be older than what is known here.
    for (auto entry = diagnosis.batches.rbegin(); entry != diagnosis.batches.rend() && states.size() < mostFollowed;
         ++entry) {
        const auto known = m_states.find(entry->first);
        states.emplace(entry->first, known == m_states.end() ? entry->second.batch.state() : known->second);
        if (entry->second.verdict() == BatchState::MissingJobs) {
            m_missingJobs.insert(entry->first);
        }
    }
    m_states = std::move(states);
    return alerts;
}

std::vector<Alert> BatchRule::look(Workspace& workspace) {
    return lookUp(workspace, [](const std::string& /*id*/, BatchState /*state*/) { return true; });
}

std::vector<Alert> BatchRule::lookUp(Workspace& workspace,
                                     const std::function<bool(const std::string&, BatchState)>& mayHaveChanged) {
    std::vector<Alert> alerts;
    std::map<std::string, BatchState> states = m_states;
    for (auto& [id, state] : states) {
        const auto batch = workspace.batches() && mayStillEnd(state) && mayHaveChanged(id, state)
                               ? workspace.batches()->find(id)
                               : std::nullopt;
        if (batch && std::exchange(state, batch->state()) != batch->state() &&
            (!mayStillEnd(state) || state == BatchState::Failed)) {
            alerts.push_back(batchAlert(*batch, m_missingJobs.contains(id)));
        }
    }
    m_states = std::move(states);
    return alerts;
}

} // namespace qs
