#include "monitor/job_checks.h"

#include "actions/deletion.h"
#include "actions/rescheduling.h"
#include "base/text.h"
#include "base/words.h"
#include "php/json.h"
#include "queue/glance.h"
#include "queue/survey.h"

#include <algorithm>

namespace qs {
namespace {

Finding aboutJob(const DecodedJob& job, const std::string& evidence) {
    return {cat(job.row().id), cat(shortNameOf(job.payload()), " on ", job.row().queue, ' ', evidence)};
}

Finding aboutCopy(const DecodedJob& kept, const Job& copy, bool sameArguments) {
    Finding finding = aboutJob(kept, cat("has the uuid ", kept.uuid(), " as job ", kept.row().id, " and as ",
                                         copy.failure ? "failed job " : "job ", copy.id,
                                         sameArguments ? "." : ", with other arguments."));
    finding.subject = cat(copy.failure ? kept.row().id : copy.id);
    const std::string row = cat("SOURCE ", copy.failure ? "failed " : "job ", copy.id);
    finding.command = sameArguments ? cat("delete ", row, " --copies") : "show " + row;
    return finding;
}

/// Whether earlier attempts ended as this one did. A release would have given the job a new row.
bool hasCrashedBefore(const DecodedJob& job, Seconds retryAfter) {
    const Job& row = job.row();
    const Seconds onThisRow = *row.reservedAt - row.availableAt;
    const bool neverReleased = row.createdAt > 0 && job.payload().envelope["createdAt"].toInteger() == row.createdAt &&
                               job.payload().envelope["attempts"].isNull();
    if (job.state() == JobState::Reserved) {
        return row.attempts >= 3 && neverReleased && onThisRow >= (row.attempts - 1) * retryAfter;
    }
    return row.attempts >= (neverReleased ? 2 : 3) && (onThisRow < 0 || onThisRow >= retryAfter);
}

} // namespace

JobChecks::JobChecks(Workspace& workspace, Problems& problems)
    : m_workspace(workspace),
      m_problems(problems),
      m_mostAttempts(workspace.jobs() ? workspace.jobs()->mostAttempts() : 0) {}

void JobChecks::see(const DecodedJob& job) {
    const Job& row = job.row();
    const auto [readable, timeout] = glance::soundness(job);
    const Settings& settings = m_workspace.settings();
    if (!readable && !(job.payload().encrypted && settings.keys.isEmpty())) {
        m_problems.add("unreadable-payload", [&] {
            return Finding{cat(row.id), cat("Job ", row.id, " on ", row.queue, ": ", job.payload().problem)};
        });
    }
    if (const std::string_view uuid = glance::uuid(job); !uuid.empty()) {
        m_uuids.emplace_back(std::hash<std::string_view>()(uuid), row.id);
    }
    if (row.reservedAt) {
        checkReservation(job);
    }
    if (row.attempts >= m_mostAttempts - (m_mostAttempts / 5)) {
        m_problems.add("attempts-near-limit", [&] {
            return aboutJob(job, cat("has had ", words::count(row.attempts, "attempt"), ", and the column holds ",
                                     words::number(m_mostAttempts), '.'));
        });
    }
    if (timeout == 0 || timeout >= settings.retryAfterOf(row.queue)) {
        ++m_longRunners
              .try_emplace(std::string(php::shortClass(glance::displayName(job))),
                           LongRunner{row.id, *timeout, settings.retryAfterOf(row.queue)})
              .first->second.jobs;
    }
}

void JobChecks::checkReservation(const DecodedJob& job) {
    const Job& row = job.row();
    const Seconds retryAfter = m_workspace.settings().retryAfterOf(row.queue);
    if (hasCrashedBefore(job, retryAfter)) {
        m_problems.add("crash-loop", [&] {
            return aboutJob(job, cat("has been taken ", row.attempts, " times, last ",
                                     words::relative(*row.reservedAt, job.now()), '.'));
        });
    }
    if (job.state() == JobState::Expired) {
        m_expired.push_back(row.id);
        m_problems.add("expired-reservation", [&] {
            return aboutJob(job, cat("was taken ", words::span(job.now() - *row.reservedAt),
                                     " ago, and retry_after is ", words::span(retryAfter), '.'));
        });
    }
}

bool JobChecks::findTwins() {
    std::ranges::sort(m_uuids);
    m_uuids.erase(std::ranges::unique(m_uuids).begin(), m_uuids.end());
    const auto twinsOf = [&](std::size_t hash) -> Twins* {
        const auto rows = std::ranges::equal_range(m_uuids, hash, {}, &std::pair<std::size_t, JobId>::first);
        Twins* twins = rows.empty() ? nullptr : &m_twins[hash];
        for (const auto& [same, id] : twins && twins->waiting.empty() ? rows : decltype(rows)()) {
            twins->waiting.push_back(id);
        }
        return twins;
    };
    for (std::size_t index = 1; index < m_uuids.size(); ++index) {
        if (m_uuids[index].first == m_uuids[index - 1].first) {
            twinsOf(m_uuids[index].first);
        }
    }
    if (!m_uuids.empty()) {
        surveyJobs(m_workspace, JobKind::Failed, [&](const DecodedJob& job) {
            if (Twins* twins = twinsOf(std::hash<std::string_view>()(glance::uuid(job)))) {
                twins->failed.push_back(job.row().id);
            }
        });
    }
    m_uuids.clear();
    return !m_twins.empty();
}

void JobChecks::reportTwins() {
    std::vector<JobId> waitingCopies;
    std::vector<JobId> failedCopies;
    for (const auto& [hash, twins] : m_twins) {
        std::vector<Job> waiting = m_workspace.requireJobs().findAll(twins.waiting);
        if (waiting.empty()) {
            continue;
        }
        // A running copy cannot be deleted, so that is the one to keep.
        std::ranges::stable_partition(waiting, [](const Job& row) { return row.reservedAt.has_value(); });
        const DecodedJob kept(std::move(waiting.front()), m_workspace.settings(), 0);
        const std::string data = php::encodeJson(kept.payload().envelope["data"]);
        const auto report = [&](const Job& copy, std::vector<JobId>& copies) {
            const Payload payload = readEnvelope(copy.payload);
            if (payload.uuid() != kept.uuid()) {
                return;
            }
            const bool same = php::encodeJson(payload.envelope["data"]) == data;
            m_problems.add("duplicate-uuid", [&] { return aboutCopy(kept, copy, same); });
            if (same) {
                copies.push_back(copy.id);
            }
        };
        for (const Job& copy : std::span(waiting).subspan(1)) {
            report(copy, waitingCopies);
        }
        for (const Job& copy :
             twins.failed.empty() ? std::vector<Job>() : m_workspace.requireFailures().findAll(twins.failed)) {
            report(copy, failedCopies);
        }
    }
    m_problems.addFix("duplicate-uuid", deleteCopiesAction(JobKind::Waiting, std::move(waitingCopies)));
    m_problems.addFix("duplicate-uuid", deleteCopiesAction(JobKind::Failed, std::move(failedCopies)));
}

void JobChecks::finish() {
    reportTwins();
    m_problems.addFix("expired-reservation", releaseAction(std::move(m_expired)));
    for (const auto& [name, runner] : m_longRunners) {
        m_problems.add("timeout-exceeds-retry-after", [&] {
            return Finding{cat(runner.first),
                           cat(name, " (", words::count(runner.jobs, "job"), ") has ",
                               runner.timeout == 0 ? "no timeout" : "a timeout of " + words::span(runner.timeout),
                               ", and retry_after is ", words::span(runner.retryAfter), '.')};
        });
    }
}

} // namespace qs
