#include "actions/retry.h"

#include "actions/action_run.h"
#include "actions/ask_jobs.h"
#include "actions/retry_warnings.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "payload/outgoing.h"

#include <algorithm>

namespace qs {
namespace {

std::optional<Seconds> originalWindow(const Payload& payload, UnixTime deadline) {
    // Each retry moves the deadline and keeps createdAt, so the difference can be days more than the job was given.
    constexpr Seconds longestGuess = 3600;
    const auto createdAt = payload.envelope["createdAt"].toInteger();
    return createdAt > 0 && createdAt < deadline ? std::optional(std::min(deadline - *createdAt, longestGuess))
                                                 : std::nullopt;
}

class Retrying {
public:
    Retrying(ActionRun& run, const RetryOptions& options)
        : m_run(run), m_workspace(run.workspace), m_options(options), m_startedAt(m_workspace.settings().now()) {
        if (!run.action.previewed && !run.action.ids.empty()) {
            m_warnings.emplace(m_workspace);
        }
    }

    void retryAll() {
        const auto retry = [this](std::vector<Job>& rows) { retryChunk(rows); };
        m_run.forEachChunk(JobKind::Failed, m_run.action.ids, retry);
        // PHP is asked between transactions, and so about the overdue jobs last.
        m_run.forEachChunk(JobKind::Failed, std::exchange(m_overdue, {}), retry, [this](std::span<const JobId> ids) {
            m_windows = askAboutJobs(m_workspace, JobKind::Failed, ids, "retryWindow");
        });
        std::ranges::move(m_warnings ? m_warnings->lines() : std::vector<std::string>(),
                          std::back_inserter(m_run.report.warnings));
    }

private:
    struct Outgoing {
        std::string payload;
        std::string uuid;
        UnixTime availableAt = 0;
    };

    void retryChunk(std::vector<Job>& rows) {
        std::map<JobId, Outgoing> outgoing;
        m_run.skipWhere(rows, [&](const Job& row) { return prepare(row, outgoing); });
        std::erase_if(rows, [&](const Job& row) { return !outgoing.contains(row.id); });
        if (m_run.isPreview() || rows.empty()) {
            return;
        }
        std::map<std::string, std::vector<Job>> byConnection;
        Change intent;
        for (Job& row : std::exchange(rows, {})) {
            if (!m_workspace.sharesCommitWithFailures(row.failure->connection)) {
                intent.retried.push_back(
                    {.id = row.id, .failure = Failure{outgoing.at(row.id).uuid, row.failure->connection}});
            }
            byConnection[row.failure->connection].push_back(std::move(row));
        }
        if (!intent.retried.empty()) {
            m_run.save(intent);
        }
        Change outcome{.pushConfirmed = true};
        for (auto& [connection, failures] : byConnection) {
            JobStore& store = *m_workspace.jobsOf(connection);
            outcome.pushConfirmed = outcome.pushConfirmed && !store.joinsTransaction();
            std::ranges::copy(push(store, failures, outgoing), std::back_inserter(outcome.spared));
            std::ranges::move(failures, std::back_inserter(rows));
        }
        if (outcome.pushConfirmed) {
            m_run.save(outcome);
        }
        m_workspace.requireFailures().removeAll(rows);
    }

    /// Returns the ids of those that the store refused.
    std::vector<JobId> push(JobStore& store, std::vector<Job>& failures, const std::map<JobId, Outgoing>& outgoing) {
        const UnixTime now = m_workspace.settings().now();
        std::vector<NewJob> jobs;
        for (const Job& row : failures) {
            const Outgoing& job = outgoing.at(row.id);
            jobs.push_back({.queue = m_options.queue.empty() ? row.queue : m_options.queue,
                            .payload = job.payload,
                            .availableAt = job.availableAt,
                            .createdAt = now,
                            .retried = &row});
        }
        return m_run.skipMissed(failures, store.pushAll(jobs));
    }

    /// A row that is neither skipped nor added waits for PHP's answer.
    Objection prepare(const Job& row, std::map<JobId, Outgoing>& outgoing) {
        const Settings& settings = m_workspace.settings();
        if (!m_workspace.jobsOf(row.failure->connection)) {
            return cat("It belongs to the queue connection \"", row.failure->connection,
                       "\", which is not open. If that is the open one, \"", settings.connection,
                       "\", set the name with --connection or in Source settings.");
        }
        Payload payload = readPayload(row.payload, settings.keys);
        if (payload.envelope.isNull()) {
            return "Its payload cannot be read, so no worker could run it.";
        }
        const UnixTime due =
            std::max(settings.now(), m_startedAt + (m_options.spread * m_position / std::ssize(m_run.action.ids)));
        std::optional<UnixTime> renewed;
        if (const auto deadline = readJobOptions(payload.envelope, "maxTries").retryUntil;
            deadline && *deadline <= due) {
            if (!m_options.retryFor && settings.application && !m_windows) {
                m_overdue.push_back(row.id);
                return std::nullopt;
            }
            const auto window = m_options.retryFor ? m_options.retryFor : windowOf(row.id, payload, *deadline);
            if (window.value_or(0) <= 0) {
                return std::string(deadlineUnknownReason);
            }
            renewed = due + *window;
        }
        try {
            applyEdits(payload, m_options.edits, settings.keys);
        } catch (const Error& error) {
            return error.withAdvice();
        }
        if (m_warnings) {
            m_warnings->see(payload);
        }
        ++m_position;
        std::string uuid(payload.uuid());
        outgoing[row.id] = {m_run.isPreview() ? "" : retriedPayload(std::move(payload.envelope), renewed),
                            std::move(uuid), due};
        return std::nullopt;
    }

    std::optional<Seconds> windowOf(JobId id, const Payload& payload, UnixTime deadline) const {
        const auto stated = m_windows && m_windows->contains(id) ? m_windows->at(id).toInteger() : std::nullopt;
        return stated ? stated : originalWindow(payload, deadline);
    }

    ActionRun& m_run;
    Workspace& m_workspace;
    const RetryOptions& m_options;
    std::optional<RetryWarnings> m_warnings;
    UnixTime m_startedAt;
    std::int64_t m_position = 0;
    std::vector<JobId> m_overdue;
    /// Set once PHP has been asked.
    std::optional<std::map<JobId, php::Value>> m_windows;
};

} // namespace

Action retryAction(std::vector<JobId> ids, RetryOptions options) {
    std::ranges::sort(ids);
    std::vector<std::string> edited;
    std::ranges::transform(options.edits, std::back_inserter(edited), &ArgumentEdit::path);
    const std::string tail = cat(options.queue.empty() ? "" : " on ", options.queue,
                                 options.spread > 0 ? " over " + words::span(options.spread) : "",
                                 edited.empty() ? "" : " with a new ", join(edited, ", "));
    return {.name = "retry",
            .wording = {"retry", "Retrying", "Retried", "failed job", "", tail},
            .explanation = "Each goes to the end of its queue with its attempts reset, oldest first.",
            .ids = std::move(ids),
            .work = [options = std::move(options)](ActionRun& run) { Retrying(run, options).retryAll(); }};
}

} // namespace qs
