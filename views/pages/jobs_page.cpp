#include "views/pages/jobs_page.h"

#include "base/text.h"
#include "base/words.h"
#include "views/inspector.h"
#include "views/job_action_bar.h"
#include "views/list_status.h"
#include "views/pages/causes_pane.h"
#include "views/widgets/remembered_splitter.h"
#include "views/widgets/table_view.h"

#include <QButtonGroup>
#include <QComboBox>

namespace qs {
namespace {

/// The first chip stands for every state, and the others follow JobState.
constexpr std::array chipTitles{"All", "Ready", "Delayed", "Reserved", "Expired"};

} // namespace

JobsPage::JobsPage(Session& session, JobKind kind, ActionRunner& runner)
    : m_session(session),

      m_model(new JobListModel(session, kind, this)),
      m_table(new TableView(u"list"_qs, *m_model)),
      m_inspector(new Inspector(session, kind)),
      m_queues(new QComboBox),
      m_states(new QButtonGroup(this)),

      m_actions(new JobActionBar(session, runner, *m_model, *m_table)),
      m_causes(kind == JobKind::Failed ? new CausesPane(session) : nullptr) {
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->enableSorting(0, kind == JobKind::Failed ? Qt::DescendingOrder : Qt::AscendingOrder);
    m_table->useTwoLineRows();
    m_table->setAccessibleName(kind == JobKind::Failed ? u"Failed jobs"_qs : u"Jobs"_qs);
    setFirstFocus(m_table);
    QWidget* lists = m_table;
    if (m_causes) {
        lists = new RememberedSplitter(u"causes"_qs, Qt::Vertical, {m_causes, m_table}, {400, 600});
        connect(m_causes, &CausesPane::causeChosen, this, &JobsPage::filterList);
        connect(&runner, &ActionRunner::changed, &m_causes->model(), &CauseTableModel::reload);
    }
    auto* splitter = new RememberedSplitter(kind == JobKind::Failed ? u"failed"_qs : u"jobs"_qs, Qt::Horizontal,
                                            {lists, m_inspector}, {660, 340});
    makeLayout<QVBoxLayout>(this, {}, 0, {makeToolBar(), splitter})->setStretch(1, 1);
    connect(&runner, &ActionRunner::changed, this, [this] {
        if (isVisible()) {
            m_model->reload();
        }
    });

    connect(&session, &Session::updated, this, &JobsPage::showCounts);
    connect(m_model, &JobListModel::statusChanged, this, &JobsPage::showStatus);
    connect(m_table, &TableView::selectionAltered, this, &JobsPage::showSelection);
    connect(m_inspector, &Inspector::linkFollowed, this, &Page::linkFollowed);
    connect(m_queues, &QComboBox::activated, this, &JobsPage::applyFilters);
    connect(m_states, &QButtonGroup::idClicked, this, &JobsPage::applyFilters);
    showStatus();
}

QString JobsPage::searchHint() const {
    return m_model->kind() == JobKind::Failed ? u"Search text, class:, exception:, since:2h"_qs
                                              : u"Search text, class:, model:Author#42"_qs;
}

void JobsPage::arrive(const Destination& destination) {
    chooseQueue(destination.queue);
    m_states->button(destination.state ? static_cast<int>(*destination.state) + 1 : 0)->setChecked(true);
    m_inspector->clear();
    if (m_causes) {
        m_causes->chooseNone();
    }
    search(destination.query);
    m_selectFirst = destination.selectFirst;
}

void JobsPage::applyQuery() {
    parseQuery();
    m_appliedQuery = query();
    applyFilters();
}

void JobsPage::setActive(bool active) {
    m_model->setActive(active);
    if (m_causes) {
        m_causes->model().setActive(active);
    }
    showCounts();
}

QWidget* JobsPage::makeToolBar() {
    QFrame* bar = makeFrame(u"toolBar"_qs);
    m_queues->setObjectName(u"queueFilter"_qs);
    m_queues->setAccessibleName(u"Queue"_qs);
    m_queues->setFixedWidth(fontMetrics().horizontalAdvance(u'0') * 18);
    m_queues->setFocusPolicy(Qt::TabFocus);
    m_queues->addItem(u"All queues"_qs);
    auto* layout = makeLayout<QHBoxLayout>(bar, {12, 8, 12, 8}, 6, {m_queues});
    const bool failed = m_model->kind() == JobKind::Failed;
    for (int id = 0; const char* title : chipTitles) {
        QPushButton* chip = makeButton(u"state"_qs + QLatin1String(title), QLatin1String(title), {}, ButtonRole::Chip);
        chip->setCheckable(true);
        chip->setChecked(id == 0);
        m_states->addButton(chip, id++);
        layout->addWidget(chip);
        chip->setVisible(!failed);
    }
    layout->addWidget(new ListStatus(*m_model, *m_table), 1);
    layout->addSpacing(6);
    layout->addWidget(m_actions);
    return bar;
}

std::optional<std::string> JobsPage::chosenQueue() const {
    return m_queues->currentIndex() > 0 ? std::optional(m_queues->currentData().toByteArray().toStdString())
                                        : std::nullopt;
}

void JobsPage::chooseQueue(const std::optional<std::string>& queue) {
    const QByteArray name = QByteArray::fromStdString(queue.value_or(""));
    if (queue && m_queues->findData(name) < 0) {
        m_queues->addItem(displayText(*queue), name);
    }
    m_queues->setCurrentIndex(queue ? m_queues->findData(name) : 0);
}

std::string JobsPage::filterText() const {
    const auto queue = chosenQueue();
    const int chip = m_states->checkedId();
    return cat(m_appliedQuery, ' ', queue ? Filter::term("queue", *queue) : "", ' ',
               chip > 0 ? Filter::term("state", nameOf(static_cast<JobState>(chip - 1))) : "");
}

void JobsPage::applyFilters() {
    m_actions->setQueue(chosenQueue());
    if (m_causes) {
        m_causes->model().setFilter(Filter(filterText()));
    }
    filterList();
}

void JobsPage::filterList() {
    m_selectFirst = false;
    m_model->setFilter(Filter(cat(filterText(), ' ', m_causes ? m_causes->term() : "")));
    showCounts();
}

void JobsPage::showCounts() {
    const auto& snapshot = m_session.snapshot();
    if (!isVisible() || !snapshot) {
        return;
    }
    const auto chosen = chosenQueue();
    if (!m_queues->view()->isVisible()) {
        m_queues->clear();
        m_queues->addItem(u"All queues"_qs);
        for (const auto& [name, counts] : snapshot->queues) {
            if ((m_model->kind() == JobKind::Failed ? counts.failed : counts.waiting()) > 0) {
                m_queues->addItem(displayText(name), QByteArray::fromStdString(name));
            }
        }
        chooseQueue(chosen);
    }
    QueueCounts counts = snapshot->total;
    if (chosen) {
        counts = snapshot->queues.contains(*chosen) ? snapshot->queues.at(*chosen) : QueueCounts();
    }
    for (int id = 0;
         const std::int64_t count : {counts.waiting(), counts.ready, counts.delayed, counts.reserved, counts.expired}) {
        m_states->button(id)->setText(
            toQString(cat(chipTitles.at(static_cast<std::size_t>(id)), "  ", words::number(count))));
        ++id;
    }
    showStatus();
}

void JobsPage::showStatus() {
    const bool failed = m_model->kind() == JobKind::Failed;
    const auto& snapshot = m_session.snapshot();
    if (m_model->isStopped()) {
        m_table->setPlaceholder({u"search"_qs, u"The search was stopped"_qs, u"It had found nothing so far."_qs});
    } else if (m_model->trouble() || m_model->isLoading()) {
        m_table->setPlaceholder(Placeholder::unread(m_model->trouble()));
    } else if (const auto& lacks = m_session.opened().source.inabilities; !failed && lacks.contains(Ability::Browse)) {
        m_table->setPlaceholder(
            {u"search"_qs, u"These jobs cannot be listed"_qs, displayText(lacks.at(Ability::Browse))});
    } else if (!failed && query().empty() && m_session.opened().source.hasQueueControls && snapshot && chosenQueue() &&
               snapshot->queues.contains(*chosenQueue()) && snapshot->queues.at(*chosenQueue()).waiting() > 0 &&
               m_states->checkedId() == 0) {
        m_table->setPlaceholder(
            {u"search"_qs, u"These jobs cannot be listed"_qs, displayText(m_session.settings().unseenJobs)});
    } else if (const std::string& why = m_session.opened().source.defaultIsElsewhere;
               !failed && !why.empty() && query().empty()) {
        m_table->setPlaceholder(
            {u"warning"_qs, u"The application's jobs do not come here"_qs, displayText(why), Tone::Warning});
    } else if (snapshot && !(failed ? snapshot->lastFailureId : snapshot->lastJobId)) {
        m_table->setPlaceholder({u"database"_qs,
                                 u"This database has no %1 table"_qs.arg(failed ? u"failed_jobs"_qs : u"jobs"_qs),
                                 failed ? u"The application keeps its failures elsewhere, or not at all."_qs
                                        : u"The application's queue is elsewhere, such as in Redis."_qs});
    } else if (!trimmed(m_appliedQuery).empty() || chosenQueue() || m_states->checkedId() > 0) {
        m_table->setPlaceholder(Placeholder::noMatch(failed ? u"failed jobs"_qs : u"jobs"_qs));
    } else {
        m_table->setPlaceholder({u"check"_qs, failed ? u"Nothing has failed"_qs : u"No jobs are waiting"_qs,
                                 failed ? u"A job that runs out of tries appears here, with its exception."_qs
                                        : u"Jobs appear here as soon as they are dispatched."_qs,
                                 Tone::Good});
    }
    if (m_model->rowCount() > 0 && std::exchange(m_selectFirst, false)) {
        m_table->selectRow(0);
    }
    showSelection();
}

void JobsPage::showSelection() {
    // When its row goes, the inspector keeps the job and says so.
    if (const auto row = m_table->focusedRow()) {
        m_inspector->inspect(m_model->keyAt(*row));
    }
}

} // namespace qs
