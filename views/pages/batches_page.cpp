#include "views/pages/batches_page.h"

#include "actions/batch_actions.h"
#include "base/text.h"
#include "base/words.h"
#include "views/dialogs/action_dialogs.h"
#include "views/inspector.h"
#include "views/theme.h"
#include "views/widgets/action_bar.h"
#include "views/widgets/progress_control.h"
#include "views/widgets/remembered_splitter.h"
#include "views/widgets/table_view.h"

#include <QAction>
#include <QTabWidget>

namespace qs {

BatchesPage::BatchesPage(Session& session, ActionRunner& runner)
    : m_session(session),
      m_runner(runner),
      m_batches(new BatchTableModel(session, this)),
      m_table(new TableView(u"list"_qs, *m_batches)),
      m_tabs(new QTabWidget),
      m_selectedName(new ElidedLabel(scaledFont(1.08, QFont::DemiBold))),
      m_explanation(makeWrappingLabel({})) {
    m_explanation->setObjectName(u"batchExplanation"_qs);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->enableSorting(-1);
    m_table->setAccessibleName(u"Batches"_qs);
    setFirstFocus(m_table);
    addMembersTab(JobKind::Waiting);
    addMembersTab(JobKind::Failed);
    m_tabs->setCornerWidget(makeSearchProgress());
    m_options = new Inspector(session, JobKind::Waiting);
    m_options->showSummaryAlone();
    m_tabs->addTab(m_options, u"Options and callbacks"_qs);
    connect(m_options, &Inspector::linkFollowed, this, &Page::linkFollowed);
    connect(m_tabs, &QTabWidget::currentChanged, this, &BatchesPage::showSelection);
    QFrame* members = makeFrame(u"inspector"_qs);
    auto* layout = makeLayout<QVBoxLayout>(members, {}, 0);
    auto* heading = makeLayout<QHBoxLayout>(nullptr, {16, 12, 12, 4}, 12);
    heading->addLayout(makeLayout<QVBoxLayout>(nullptr, {}, 2, {m_selectedName, m_explanation}), 1);
    heading->addWidget(makeActions(), 0, Qt::AlignTop);
    layout->addLayout(heading);
    layout->addWidget(m_tabs, 1);
    makeLayout<QVBoxLayout>(this, {}, 0,
                            {new RememberedSplitter(u"batches"_qs, Qt::Vertical, {m_table, members}, {550, 450})});
    connect(m_batches, &BatchTableModel::statusChanged, this, &BatchesPage::showStatus);
    connect(&runner, &ActionRunner::changed, m_batches, &BatchTableModel::reload);
    connect(m_table, &TableView::selectionAltered, this, &BatchesPage::showSelection);
    showStatus();
}

QWidget* BatchesPage::makeActions() {
    auto* actions = new ActionBar(*m_table);
    m_retry = actions->addButton(
        {u"retryBatch"_qs, u"Retry the failures"_qs, u"retry"_qs, ButtonRole::Normal, Qt::CTRL | Qt::Key_R}, [this] {
            m_runner.start(
                [ids = selectedIds()](Workspace& workspace) { return retryAction(failuresOfBatches(workspace, ids)); });
        });
    m_cancel = actions->addButton({u"cancelBatch"_qs, u"Cancel the batch"_qs, u"stop"_qs},
                                  [this] { m_runner.start(cancelBatchesAction(selectedIds())); });
    actions->addToMenu({u"repairBatch"_qs, u"Repair the counters…"_qs},
                       [this] { m_runner.start(repairBatchesAction(selectedIds())); });
    actions->addToMenu({.name = u"deleteBatch"_qs, .text = u"Delete…"_qs, .keys = QKeySequence::Delete},
                       [this] { m_runner.start(deleteBatchesAction(selectedIds())); });
    actions->addSeparator();
    actions->addToMenu({u"pruneBatches"_qs, u"Prune old batches…"_qs}, [this] {
        askForDuration(this,
                       {u"Prune old batches"_qs, "Delete every batch that finished or was cancelled longer ago than:",
                        u"Count them"_qs, u"24h"_qs},
                       [this](Seconds age) {
                           m_runner.start([age](Workspace& workspace) {
                               return deleteBatchesAction(batchesOlderThan(workspace, age, false));
                           });
                       });
    });
    return actions;
}

std::vector<std::string> BatchesPage::selectedIds() const {
    std::vector<std::string> ids;
    for (const ListedBatch* listed : m_table->selectedItems<ListedBatch>()) {
        ids.push_back(listed->batch.id);
    }
    return ids;
}

void BatchesPage::arrive(const Destination& destination) {
    m_table->clearSelection();
    m_batches->setRows({});
    search(destination.query);
}

void BatchesPage::setActive(bool active) {
    m_session.diagnostician().setWatched(this, active);
    m_batches->setActive(active);
    showSelection();
}

void BatchesPage::addMembersTab(JobKind kind) {
    auto* model = new JobListModel(m_session, kind, this);
    auto* table = new TableView(kind == JobKind::Failed ? u"failedMembers"_qs : u"waitingMembers"_qs, *model);
    table->setAccessibleName(kind == JobKind::Failed ? u"Failed members"_qs : u"Waiting members"_qs);
    table->makeRowsLinks();
    m_members.emplace_back(model, table);
    m_tabs->addTab(table, {});
    connect(model, &JobListModel::statusChanged, this, &BatchesPage::showMembers);
    connect(table, &TableView::linkFollowed, this,
            [this, kind](const Row& row) { Q_EMIT linkFollowed(Destination::job(row.key, kind)); });
}

/// The jobs on the queue are the long search. Cancel ends that of the failures too.
QWidget* BatchesPage::makeSearchProgress() {
    JobListModel* waiting = m_members.front().first;
    auto* control = new ProgressControl(u"Search again"_qs, [this, waiting] {
        const bool resumes = waiting->isStopped();
        for (const auto& [model, table] : m_members) {
            resumes ? model->resume() : model->stop();
        }
    });
    for (const auto signal : {&JobListModel::progressed, &JobListModel::statusChanged}) {
        connect(waiting, signal, control, [=] { control->display(waiting->progress(), waiting->isStopped()); });
    }
    return control;
}

void BatchesPage::showStatus() {
    if (m_batches->trouble() || m_batches->isLoading()) {
        m_table->setPlaceholder(Placeholder::unread(m_batches->trouble()));
    } else if (m_session.snapshot() && !m_session.snapshot()->unfinishedBatches) {
        m_table->setPlaceholder({u"database"_qs, u"This database has no job_batches table"_qs,
                                 u"An application needs it only if it uses Bus::batch()."_qs});
    } else {
        m_table->setPlaceholder(query().empty()
                                    ? Placeholder{u"batches"_qs, u"No batches"_qs,
                                                  u"Jobs dispatched with Bus::batch() show their progress here."_qs}
                                    : Placeholder::noMatch(u"batches"_qs));
    }
    if (m_table->selectedCount() == 0 && m_batches->rowCount() > 0) {
        m_table->selectRow(0);
    }
    showSelection();
}

void BatchesPage::showSelection() {
    const auto index = m_table->focusedRow();
    const Row* row = index ? m_batches->rowAt(*index) : nullptr;
    const auto id = row ? std::optional(row->subject) : std::nullopt;
    const bool changed = std::exchange(m_selectedId, id) != id;
    m_selectedName->setText(row ? row->cells.front().text : QString());
    const auto* listed = m_table->focusedItem<ListedBatch>();
    const bool several = m_table->selectedCount() > 1;
    m_explanation->setText(listed ? displayText(listed->explanation) : QString());
    m_retry->setEnabled(
        several || (listed && (!listed->batch.failedUuids.empty() || listed->batch.state() == BatchState::Failed)));
    m_cancel->setEnabled(several || (listed && !listed->batch.finishedAt));
    m_tabs->parentWidget()->setHidden(m_batches->rowCount() == 0);
    id && m_tabs->currentWidget() == m_options ? m_options->inspectBatch(*id) : m_options->clear();
    for (const auto& [model, table] : m_members) {
        if (changed && id) {
            model->setFilter(Filter(Filter::term("batch", *id)));
        }
        model->setActive(isVisible() && id);
    }
}

void BatchesPage::showMembers() {
    for (int tab = 0; const auto& [model, table] : m_members) {
        const bool failed = model->kind() == JobKind::Failed;
        m_tabs->setTabText(tab++, toQString(cat(failed ? "Failed" : "On the queue", "  ",
                                                model->isLoading() ? "…" : words::number(model->rowCount()),
                                                model->isStopped() ? " so far" : "")));
        if (model->trouble() || model->isLoading()) {
            table->setPlaceholder(Placeholder::unread(model->trouble()));
        } else if (model->isStopped()) {
            table->setPlaceholder({u"search"_qs, u"The search was cancelled"_qs});
        } else if (failed) {
            table->setPlaceholder({u"check"_qs, u"None of its jobs is in failed_jobs"_qs});
        } else {
            table->setPlaceholder({u"jobs"_qs, u"None of its jobs is on a queue"_qs,
                                   u"Laravel keeps no row for a job that has finished."_qs});
        }
    }
}

} // namespace qs
