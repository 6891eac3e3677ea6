#include "views/job_action_bar.h"

#include "actions/cache_actions.h"
#include "actions/deletion.h"
#include "actions/rescheduling.h"
#include "base/text.h"
#include "base/words.h"
#include "views/dialogs/action_dialogs.h"
#include "views/dialogs/dialog.h"
#include "views/widgets/table_view.h"

#include <QAction>

#include <ranges>

namespace qs {

using Ask = ActionRunner::Ask;

JobActionBar::JobActionBar(Session& session, ActionRunner& runner, JobListModel& model, TableView& table)
    : ActionBar(table), m_session(session), m_runner(runner), m_model(model), m_table(table) {
    if (model.kind() == JobKind::Failed) {
        m_retry = addButton({u"retry"_qs, u"Retry"_qs, u"retry"_qs, ButtonRole::Primary, Qt::CTRL | Qt::Key_R}, [this] {
            m_runner.retry(targets(), {}, m_table.selectedCount() == 1 ? Ask::IfNotable : Ask::Always);
        });
    }
    m_delete = addButton({u"delete"_qs, u"Delete"_qs, u"delete"_qs, ButtonRole::Danger, QKeySequence::Delete},
                         [this] { m_runner.start(deleteAction(m_model.kind(), targets())); });
    m_rowActions = {m_delete};
    model.kind() == JobKind::Failed ? addFailureActions() : addWaitingActions();
    connect(&model, &JobListModel::statusChanged, this, &JobActionBar::showTargets);
    connect(&table, &TableView::selectionAltered, this, &JobActionBar::showTargets);
    showTargets();
}

void JobActionBar::addFailureActions() {
    m_rowActions.push_back(m_retry);
    m_rowActions.push_back(addToMenu({u"retryWith"_qs, u"Retry over time, or on another queue…"_qs}, [this] {
        askHowToRetry(
            this, u"Retry "_qs + targetText(), knownQueues(),
            [this, ids = targets()](const RetryOptions& options) { m_runner.retry(ids, options, Ask::IfNotable); });
    }));
    m_edit = addToMenu({.name = u"edit"_qs, .text = u"Edit arguments and retry…"_qs, .keys = Qt::CTRL | Qt::Key_E},
                       [this] { editAndRetry(); });
    addSeparator();
    addToMenu({u"prune"_qs, u"Prune old failures…"_qs}, [this] {
        askForDuration(this,
                       {u"Prune old failures"_qs,
                        "Delete every failure, listed here or not, that is older than:", u"Count them"_qs, u"7d"_qs},
                       [this](Seconds age) {
                           m_runner.start([age](Workspace& workspace) {
                               return deleteAction(JobKind::Failed, failuresOlderThan(workspace, age));
                           });
                       });
    });
}

void JobActionBar::addWaitingActions() {
    const auto askUnlessOne = [this] { return m_table.selectedCount() == 1 ? Ask::IfNotable : Ask::Always; };
    QAction* runNow = addToMenu({.name = u"runNow"_qs, .text = u"Run now"_qs, .keys = Qt::CTRL | Qt::Key_R},
                                [=, this] { m_runner.start(runNowAction(targets()), askUnlessOne()); });
    QAction* delay = addToMenu({u"delay"_qs, u"Delay…"_qs}, [this] {
        askForDuration(
            this, {u"Delay "_qs + targetText(), "They become due this long from now:", u"Delay"_qs, u"10m"_qs},
            [this, ids = targets()](Seconds span) { m_runner.start(delayAction(ids, span), Ask::IfNotable); });
    });
    QAction* move = addToMenu({u"move"_qs, u"Move to another queue…"_qs}, [this] {
        askForQueue(this,
                    {u"Move "_qs + targetText(),
                     "They keep their delay and their attempts. A worker must be taking jobs from that queue.",
                     u"Move"_qs},
                    knownQueues(), [this, ids = targets()](const std::string& queue) {
                        m_runner.start(moveAction(ids, queue), Ask::IfNotable);
                    });
    });
    QAction* release = addToMenu({u"release"_qs, u"Release expired reservations"_qs},
                                 [=, this] { m_runner.start(releaseAction(targets()), askUnlessOne()); });
    m_rowActions.insert(m_rowActions.end(), {runNow, delay, move, release});
    const std::multimap<Ability, QAction*> needs{{Ability::Delete, m_delete},
                                                 {Ability::Reschedule, runNow},
                                                 {Ability::Reschedule, delay},
                                                 {Ability::Reschedule, release},
                                                 {Ability::Move, move}};
    for (const auto& [ability, action] : needs) {
        if (const auto& lacks = m_session.opened().source.inabilities; lacks.contains(ability)) {
            refuse(action, lacks.at(ability));
        }
    }
    addSeparator();
    addQueueActions();
}

void JobActionBar::addQueueActions() {
    addToMenu({u"pauseQueue"_qs, u"Pause a queue…"_qs}, [this] {
        askWhichQueue(u"Pause"_qs, "Workers finish the job that they have, and take no more from it.",
                      [this](const std::string& queue) { m_runner.start(pauseAction({queue}), Ask::IfNotable); });
    });
    addToMenu({u"resumeQueue"_qs, u"Resume a queue…"_qs}, [this] {
        const std::vector<std::string> paused =
            m_session.snapshot() ? queuesToResume(m_session.snapshot()->workerSignals) : std::vector<std::string>();
        if (paused.size() < 2) {
            m_runner.start(resumeAction(paused));
            return;
        }
        askForQueue(
            this, {u"Resume a queue"_qs, "Workers take its jobs again.", u"Resume"_qs, displayText(paused.front())},
            paused, [this](const std::string& queue) { m_runner.start(resumeAction({queue}), Ask::IfNotable); });
    });
    addToMenu({u"clearQueue"_qs, u"Clear a queue…"_qs}, [this] {
        askWhichQueue(u"Clear"_qs, "Its jobs are counted first, and then deleted.", [this](const std::string& queue) {
            m_runner.start([queue](Workspace& workspace) { return clearQueueAction(workspace, queue); });
        });
    });
    addToMenu({u"restartWorkers"_qs, u"Restart the workers…"_qs}, [this] { m_runner.start(restartWorkersAction()); });
}

void JobActionBar::askWhichQueue(const QString& verb, const std::string& explanation,
                                 const std::function<void(const std::string&)>& chosen) {
    askForQueue(this, {verb + u" a queue"_qs, explanation, verb, displayText(m_queue.value_or(""))}, knownQueues(),
                chosen);
}

void JobActionBar::editAndRetry() {
    const JobId id = targets().front();
    m_reading = m_session.fetcher().run(
        [id](Background::Context& context) {
            const auto row = context.workspace().requireFailures().find(id);
            const Payload payload = row ? readPayload(row->payload, context.workspace().settings().keys)
                                        : Payload{.problem = std::string(goneReason)};
            const ArgumentEdits arguments = editableArguments(payload);
            if (arguments.empty()) {
                throw Error(payload.isReadable()
                                ? "This job has no argument that is text, a number, true, false or null."
                                : payload.problem);
            }
            return std::pair(shortNameOf(payload), arguments);
        },
        [this, id](const std::pair<std::string, ArgumentEdits>& job) {
            askForEdits(this, job.first, job.second, [this, id](const ArgumentEdits& edits) {
                m_runner.retry({id}, {.edits = edits}, Ask::IfNotable);
            });
        },
        [this](const Error& error) { m_runner.complain(error); });
}

std::vector<JobId> JobActionBar::targets() const {
    return m_table.selectedCount() > 0 ? m_table.selectedKeys() : *m_model.keys();
}

QString JobActionBar::targetText() const {
    return toQString(words::count(m_table.selectedCount() > 0 ? m_table.selectedCount() : m_model.rowCount(),
                                  nounOf(m_model.kind())));
}

std::vector<std::string> JobActionBar::knownQueues() const {
    const CountsByQueue queues = m_session.snapshot() ? m_session.snapshot()->queues : CountsByQueue();
    const auto names = std::views::keys(queues);
    return {names.begin(), names.end()};
}

void JobActionBar::showTargets() {
    const std::int64_t selected = m_table.selectedCount();
    // Half a list is not what "all" means.
    const bool any = selected > 0 || (m_model.rowCount() > 0 && !m_model.isLoading());
    const QString howMany = selected > 1           ? toQString(' ' + words::number(selected))
                            : selected == 0 && any ? u" all"_qs
                                                   : QString();
    std::ranges::for_each(m_rowActions, [&](QAction* action) { enable(action, any); });
    m_delete->setText(u"Delete"_qs + howMany);
    if (m_retry) {
        m_retry->setText(u"Retry"_qs + howMany);
        enable(m_edit, selected == 1);
    }
}

} // namespace qs
