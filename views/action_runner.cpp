#include "views/action_runner.h"

#include "actions/interrupted.h"
#include "actions/undo.h"
#include "base/text.h"
#include "base/words.h"
#include "views/dialogs/action_dialogs.h"
#include "views/dialogs/dialog.h"
#include "views/widgets/banner.h"

namespace qs {
namespace {

constexpr std::size_t skipsNamed = 6;

QString capitalized(const std::string& word) {
    const QString text = toQString(word);
    return text.left(1).toUpper() + text.mid(1);
}

} // namespace

ActionRunner::ActionRunner(Session& session, Banner& banner) : m_session(session), m_banner(banner) {
    connect(&session, &Session::lockChanged, this, &ActionRunner::finishInterrupted);
    finishInterrupted();
}

void ActionRunner::complain(const Error& error) {
    m_banner.sayError(error);
}

void ActionRunner::finishInterrupted() {
    if (m_session.isLocked() || m_session.settings().fixedNow) {
        return;
    }
    m_tidying = m_session.write(
        [history = m_session.history()](Background::Context& context) {
            return history.unsettled().empty() ? std::vector<std::string>()
                                               : qs::finishInterrupted(context.workspace(), history);
        },
        [this](const std::vector<std::string>& notices) {
            if (!notices.empty()) {
                m_banner.say(Tone::Warning, join(notices, "\n"));
            }
        },
        // The next action tries again, and reports the cause.
        [](const Error&) {});
}

void ActionRunner::start(Action action, Ask ask) {
    begin([chosen = std::move(action)](Workspace&) { return chosen; }, ask, {});
}

void ActionRunner::start(std::function<Action(Workspace&)> choose, Ask ask) {
    begin(std::move(choose), ask, {});
}

void ActionRunner::retry(std::vector<JobId> ids, const RetryOptions& options, Ask ask) {
    begin([ids = std::move(ids), options](Workspace&) { return retryAction(ids, options); }, ask,
          [this, options](const ActionReport& result) {
              if (std::vector<JobId> overdue = result.skippedFor(deadlineUnknownReason); !overdue.empty()) {
                  m_banner.offer(u"Give a new deadline…"_qs, [this, overdue, options] {
                      askForDuration(
                          &m_banner,
                          {u"A new deadline"_qs,
                           "For how long may workers keep trying? This takes the place of the job's retryUntil().",
                           u"Retry"_qs, u"10m"_qs},
                          [this, overdue, renewed = options](Seconds window) mutable {
                              renewed.retryFor = window;
                              retry(overdue, renewed, Ask::IfNotable);
                          });
                  });
              }
          });
}

void ActionRunner::undo(const std::string& id, Ask ask, bool evenDoubtful) {
    const auto chosenId = std::make_shared<std::string>();
    const auto choose = [history = m_session.history(), id, evenDoubtful, chosenId](Workspace&) {
        const HistoryEntry entry = history.entryToUndo(id);
        *chosenId = entry.id;
        return undoAction(history, entry, evenDoubtful);
    };
    begin(choose, ask, [this, chosenId](const ActionReport& result) {
        if (!result.skippedFor(doubtfulReason).empty()) {
            m_banner.offer(u"Restore those too…"_qs, [this, chosenId] { undo(*chosenId, Ask::Always, true); });
        }
    });
}

void ActionRunner::begin(std::function<Action(Workspace&)> choose, Ask ask, const FollowUp& followUp) {
    const auto action = std::make_shared<Action>();
    const auto foreseen = std::make_shared<ActionReport>();
    inBackground(
        "Checking", action,
        [choose = std::move(choose), history = m_session.history(), action, foreseen](Workspace& workspace,
                                                                                      const OnProgress& progress) {
            const std::vector<std::string> notices = qs::finishInterrupted(workspace, history);
            *action = choose(workspace);
            *foreseen = preview(*action, workspace, progress);
            foreseen->warnings.insert(foreseen->warnings.begin(), notices.begin(), notices.end());
        },
        [=, this] { confirm(action, *foreseen, ask, followUp); });
}

void ActionRunner::confirm(const std::shared_ptr<Action>& action, const ActionReport& foreseen, Ask ask,
                           const FollowUp& followUp) {
    const Wording& wording = action->wording;
    // An undo with nothing left to restore must still be marked as done, or it would come up each time.
    if ((foreseen.done == 0 && action->name != "undo") || !foreseen.interruption.empty()) {
        report(*action,
               {.skipped = foreseen.skipped,
                .interruption = foreseen.interruption.empty() ? "" : "Cancelled. Nothing was changed."},
               followUp);
        return;
    }
    m_banner.hide();
    const auto skipped = action->size() == 0 ? std::vector<ActionReport::Skip>() : foreseen.skipped;
    action->narrowTo(foreseen);
    if (ask == Ask::IfNotable && foreseen.warnings.empty() && foreseen.skipped.empty()) {
        carryOut(action, skipped, followUp);
        return;
    }
    const QString verb = capitalized(wording.verb);
    auto* dialog = new Dialog(&m_banner, u"question"_qs,
                              displayText(cat(verb.toStdString(), ' ', wording.object(foreseen.done), '?')), verb,
                              action->destructive ? ButtonRole::Danger : ButtonRole::Primary);
    if (!action->explanation.empty()) {
        dialog->addParagraph(action->explanation);
    }
    for (const std::vector<std::string>& lines : {foreseen.warnings, foreseen.skipSummary(skipsNamed)}) {
        std::ranges::for_each(lines, [&](const std::string& line) { dialog->addWarning(line); });
    }
    if (action->undoable) {
        dialog->addParagraph(cat("You can undo this for ", History::keptDays, " days."));
    }
    connect(dialog, &QDialog::accepted, this, [=, this] { carryOut(action, skipped, followUp); }, Qt::QueuedConnection);
    dialog->open();
}

void ActionRunner::carryOut(const std::shared_ptr<Action>& action, std::vector<ActionReport::Skip> skippedBefore,
                            const FollowUp& followUp) {
    const auto result = std::make_shared<ActionReport>();
    inBackground(
        action->wording.doing, action,
        [action, result, history = m_session.history(),
         skipped = std::move(skippedBefore)](Workspace& workspace, const OnProgress& progress) {
            *result = perform(*action, workspace, history, progress);
            result->skipped.insert(result->skipped.begin(), skipped.begin(), skipped.end());
        },
        [=, this] {
            report(*action, *result, followUp);
            m_session.refresh();
            m_session.diagnostician().renew();
            Q_EMIT changed();
        });
}

void ActionRunner::inBackground(const std::string& doing, const std::shared_ptr<Action>& action, Work work,
                                const std::function<void()>& then) {
    if (std::exchange(m_busy, true)) {
        return;
    }
    const std::stop_source cancel;
    const auto showProgress = [this, doing, cancel](std::size_t done, std::size_t total) {
        if (m_busy) {
            m_banner.showProgress(doing, done, total, [cancel] { std::stop_source(cancel).request_stop(); });
        }
    };
    // Most actions are over before a message could be read.
    const auto moved = std::make_shared<bool>(false);
    QTimer::singleShot(std::chrono::milliseconds(300), this,
                       [showProgress, moved] { *moved ? void() : showProgress(0, 0); });
    m_ticket = m_session.write(
        [work = std::move(work), action, showProgress, cancel, moved](Background::Context& context) {
            const auto quietUntil = Steady::now() + std::chrono::milliseconds(200);
            work(context.workspace(), [&](std::size_t done) {
                if (Steady::now() > quietUntil) {
                    context.post([showProgress, moved, done, total = action->size()] {
                        *moved = true;
                        showProgress(done, total);
                    });
                }
                return !cancel.stop_requested();
            });
            return true;
        },
        [this, then, moved](bool) {
            *moved = true;
            m_busy = false;
            then();
        },
        [this, moved](const Error& error) {
            *moved = true;
            m_busy = false;
            m_banner.sayError(error);
        });
}

void ActionRunner::report(const Action& action, const ActionReport& result, const FollowUp& followUp) {
    std::vector<std::string> lines = result.skipSummary(skipsNamed);
    if (!result.interruption.empty()) {
        lines.push_back(result.interruption);
    }
    // Any other action's warnings were in its question.
    if (action.name == "undo") {
        lines.insert(lines.end(), result.warnings.begin(), result.warnings.end());
    }
    const Tone tone = lines.empty() ? Tone::Good : Tone::Warning;
    if (result.done > 0 || lines.empty()) {
        lines.insert(lines.begin(), result.done > 0
                                        ? cat(action.wording.did, ' ', action.wording.object(result.done), '.')
                                        : cat("There is nothing to ", action.wording.verb, '.'));
    }
    m_banner.say(tone, join(lines, "\n"));
    if (followUp) {
        followUp(result);
    }
    if (!result.undoId.empty()) {
        m_banner.offer(u"Undo"_qs, [this, id = result.undoId] { undo(id, Ask::IfNotable); });
    }
    if (result.skipped.size() > skipsNamed) {
        m_banner.offer(u"Skipped rows…"_qs, [this, skipped = result.skipped] { showSkipped(&m_banner, skipped); });
    }
}

} // namespace qs
