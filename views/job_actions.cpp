#include "views/job_actions.h"

#include "actions/deletion.h"
#include "actions/retry.h"
#include "base/text.h"
#include "base/words.h"
#include "views/dialogs/dialog.h"
#include "views/widgets/banner.h"

#include <QSpinBox>

namespace qs {

JobActions::JobActions(Session& session, Banner& banner) : m_session(session), m_banner(banner) {}

void JobActions::retry(std::vector<JobId> ids) {
    if (ids.size() == 1 || m_session.isLocked()) {
        retryNow(ids, {});
        return;
    }
    const std::string question = cat("Retry ", words::count(std::ssize(ids), "failed job"), '?');
    askFirst(&m_banner, question, {"Each goes to the end of its queue with its attempts reset, oldest first."},
             u"Retry"_qs, ButtonRole::Primary, [this, ids = std::move(ids)] { retryNow(ids, {}); });
}

void JobActions::remove(JobKind kind, const std::vector<JobId>& ids) {
    const auto deletion = [kind](const std::vector<JobId>& chosen, bool dryRun) -> Action {
        return [=](Workspace& workspace, const BulkRun& how) {
            return deleteJobs(workspace, kind, chosen, {dryRun, how.progress});
        };
    };
    const auto reportDeletion = [this, kind](const BulkReport& result) { report("Deleted", kind, result); };
    run("Checking", ids.size(), deletion(ids, true), [=, this](const BulkReport& preview) {
        if (preview.done == 0 || !preview.interruption.empty()) {
            reportDeletion({.skipped = preview.skipped, .interruption = preview.interruption});
            return;
        }
        m_banner.hide();
        std::vector<std::string> paragraphs = preview.warnings;
        std::ranges::copy(preview.skipSummary(), std::back_inserter(paragraphs));
        paragraphs.emplace_back("This cannot be undone.");
        askFirst(&m_banner, cat("Delete ", words::count(preview.done, nounOf(kind)), '?'), paragraphs, u"Delete"_qs,
                 ButtonRole::Danger, [=, this, promised = preview.withoutSkipped(ids)] {
                     run("Deleting", promised.size(), deletion(promised, false), reportDeletion);
                 });
    });
}

void JobActions::retryNow(const std::vector<JobId>& ids, std::optional<Seconds> retryFor) {
    const auto action = [ids, retryFor](Workspace& workspace, const BulkRun& how) {
        std::vector<JobId> oldestFirst = ids;
        std::ranges::sort(oldestFirst);
        return retryFailures(workspace, oldestFirst, retryFor, how);
    };
    run("Retrying", ids.size(), action, [this](const BulkReport& result) {
        report("Retried", JobKind::Failed, result);
        if (const std::vector<JobId> overdue = result.skippedFor(deadlineUnknownReason); !overdue.empty()) {
            m_banner.offer(u"Give a new deadline…"_qs, [this, overdue] { askForDeadline(overdue); });
        }
    });
}

void JobActions::askForDeadline(const std::vector<JobId>& ids) {
    auto* dialog = new Dialog(&m_banner, u"deadline"_qs, u"A new deadline"_qs, u"Retry"_qs);
    dialog->addParagraph(
        "For how long from now may workers keep trying? This takes the place of the job's retryUntil().");
    auto* minutes = new QSpinBox;
    minutes->setRange(1, 60 * 24 * 365);
    minutes->setValue(10);
    minutes->setSuffix(u" min"_qs);
    dialog->body().addWidget(minutes);
    connect(dialog, &QDialog::accepted, this, [this, ids, minutes] { retryNow(ids, Seconds{60} * minutes->value()); });
    dialog->open();
}

void JobActions::run(const std::string& doing, std::size_t total, Action action,
                     const std::function<void(const BulkReport&)>& finished) {
    if (std::exchange(m_busy, true)) {
        return;
    }
    const std::stop_source cancel;
    const auto showProgress = [this, doing, total, cancel](std::size_t done) {
        m_banner.say(Tone::Active, cat(doing, ' ', words::number(static_cast<std::int64_t>(done)), " of ",
                                       words::number(static_cast<std::int64_t>(total)), "…"));
        m_banner.offer(u"Cancel"_qs, [cancel] { std::stop_source(cancel).request_stop(); });
    };
    m_ticket = m_session.write(
        [action = std::move(action), showProgress, cancel](Background::Context& context) {
            return action(context.workspace(), {.progress = [&](std::size_t done) {
                              context.post([showProgress, done] { showProgress(done); });
                              return !cancel.stop_requested();
                          }});
        },
        [this, finished](const BulkReport& result) {
            m_busy = false;
            finished(result);
        },
        [this](const Error& error) {
            m_busy = false;
            m_banner.sayError(error);
        });
}

void JobActions::report(const std::string& pastTense, JobKind kind, const BulkReport& report) {
    std::vector<std::string> lines = report.skipSummary();
    if (!report.interruption.empty()) {
        lines.push_back(report.interruption);
    }
    const Tone tone = lines.empty() ? Tone::Good : Tone::Warning;
    if (report.done > 0 || lines.empty()) {
        lines.insert(lines.begin(), cat(pastTense, ' ', words::count(report.done, nounOf(kind)), '.'));
    }
    m_banner.say(tone, join(lines, "\n"));
    m_session.refresh();
    Q_EMIT rowsChanged();
}

} // namespace qs
