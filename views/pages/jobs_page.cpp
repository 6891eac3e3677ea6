#include "views/pages/jobs_page.h"

#include "base/text.h"
#include "base/words.h"
#include "views/inspector.h"
#include "views/list_status.h"
#include "views/theme.h"
#include "views/widgets/remembered_splitter.h"
#include "views/widgets/table_view.h"

#include <QAction>
#include <QButtonGroup>
#include <QComboBox>

namespace qs {
namespace {

/// The first chip stands for every state, and the others follow JobState.
constexpr std::array chipTitles{"All", "Ready", "Delayed", "Reserved", "Expired"};

} // namespace

JobsPage::JobsPage(Session& session, JobKind kind, JobActions& actions)
    : m_session(session),
      m_actions(actions),
      m_model(new JobListModel(session, kind, this)),
      m_table(new TableView(u"list"_qs, *m_model)),
      m_inspector(new Inspector(session, kind)),
      m_queues(new QComboBox),
      m_states(new QButtonGroup(this)),

      m_retry(makeButton(u"retry"_qs, u"Retry"_qs, u"retry"_qs, ButtonRole::Primary)),
      m_delete(makeButton(u"delete"_qs, u"Delete"_qs, u"delete"_qs, ButtonRole::Danger)) {
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->enableSorting(0, kind == JobKind::Failed ? Qt::DescendingOrder : Qt::AscendingOrder);
    m_table->useTwoLineRows();
    setFocusProxy(m_table);
    auto* splitter = new RememberedSplitter(kind == JobKind::Failed ? u"failed"_qs : u"jobs"_qs, Qt::Horizontal,
                                            {m_table, m_inspector}, {660, 340});
    makeLayout<QVBoxLayout>(this, {}, 0, {makeToolBar(), splitter})->setStretch(1, 1);
    addActions();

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
    search(destination.query);
    m_selectFirst = destination.selectFirst;
}

void JobsPage::applyQuery() {
    parseQuery(query(), Filter::Rows::Jobs);
    m_appliedQuery = query();
    applyFilters();
}

void JobsPage::setActive(bool active) {
    m_model->setActive(active);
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
    layout->addWidget(m_retry);
    layout->addWidget(m_delete);
    m_retry->setVisible(failed);
    return bar;
}

void JobsPage::addActions() {
    const auto add = [this](QPushButton* button, const QString& icon, const QKeySequence& keys) {
        auto* action = new QAction(themedIcon(icon), button->text().trimmed(), m_table);
        action->setShortcut(keys);
        action->setShortcutContext(keys == QKeySequence::Delete ? Qt::WidgetShortcut : Qt::WindowShortcut);
        button->setToolTip(
            u"%1 the selected jobs (%2)"_qs.arg(action->text(), keys.toString(QKeySequence::NativeText)));
        connect(action, &QAction::triggered, button, &QPushButton::click);
        m_table->addAction(action);
    };
    if (m_model->kind() == JobKind::Failed) {
        add(m_retry, u"retry"_qs, Qt::CTRL | Qt::Key_R);
    }
    add(m_delete, u"delete"_qs, QKeySequence::Delete);
    m_table->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(m_retry, &QPushButton::clicked, this, [this] { m_actions.retry(m_table->selectedKeys()); });
    connect(m_delete, &QPushButton::clicked, this,
            [this] { m_actions.remove(m_model->kind(), m_table->selectedKeys()); });
    connect(&m_actions, &JobActions::rowsChanged, this, [this] {
        if (isVisible()) {
            m_model->reload();
        }
    });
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

void JobsPage::applyFilters() {
    const auto queue = chosenQueue();
    const int chip = m_states->checkedId();
    m_selectFirst = false;
    m_model->setFilter(Filter(cat(m_appliedQuery, ' ', queue ? Filter::term("queue", *queue) : "", ' ',
                                  chip > 0 ? Filter::term("state", nameOf(static_cast<JobState>(chip - 1))) : "")));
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
    if (m_model->trouble() || m_model->isLoading()) {
        m_table->setPlaceholder(Placeholder::unread(m_model->trouble()));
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
    const std::int64_t selected = m_table->selectedCount();
    const QString howMany = selected > 1 ? toQString(' ' + words::number(selected)) : QString();
    restyleButton(m_retry, u"Retry"_qs + howMany, u"retry"_qs, ButtonRole::Primary);
    restyleButton(m_delete, u"Delete"_qs + howMany, u"delete"_qs, ButtonRole::Danger);
    m_retry->setEnabled(selected > 0);
    m_delete->setEnabled(selected > 0);
    // When its row goes, the inspector keeps the job and says so.
    if (const auto row = m_table->focusedRow()) {
        m_inspector->inspect(m_model->keyAt(*row));
    }
}

} // namespace qs
