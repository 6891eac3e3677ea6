#include "views/pages/worker_page.h"

#include "base/text.h"
#include "base/words.h"
#include "views/widgets/basics.h"
#include "views/widgets/file_field.h"
#include "views/widgets/table_view.h"

#include <QHeaderView>
#include <QSpinBox>
#include <QTabWidget>

namespace qs {
namespace {

QSpinBox* makeSpinBox(const QString& name, int least, int most) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(least, most);
    box->setMinimumWidth(box->fontMetrics().horizontalAdvance(u'0') * 12);
    if (least == 0) {
        box->setSpecialValueText(u"no limit"_qs);
    }
    return box;
}

} // namespace

WorkerPage::WorkerPage(Session& session, WorkerControl& worker)
    : m_session(session),
      m_worker(worker),
      m_form(new QWidget),
      m_queues(new QLineEdit),
      m_handlers(makeFileField(u"handlers"_qs, u"Handlers file"_qs, u"JSON files (*.json);;All files (*)"_qs)),
      m_concurrency(makeSpinBox(u"concurrency"_qs, 1, mostRunners)),
      m_maxConcurrency(makeSpinBox(u"maxConcurrency"_qs, 0, mostRunners)),
      m_memory(makeSpinBox(u"memory"_qs, 16, 65'536)),
      m_watchCode(new Switch(u"watchCode"_qs, u"Restart on code changes"_qs)),
      m_tries(makeSpinBox(u"tries"_qs, 0, 9999)),
      m_timeout(makeSpinBox(u"timeout"_qs, 0, 86'400)),
      m_strict(new Switch(u"strict"_qs, u"Strict"_qs)),
      m_settingsNote(makeLabel({}, TextRole::Caption)),
      m_tally(makeLabel({}, TextRole::Caption)),
      m_leftCount(makeLabel({}, TextRole::Caption)),
      m_runners(new TableView(u"runners"_qs, worker.runners())),
      m_leftAlone(new TableView(u"leftAlone"_qs, worker.leftAlone())) {
    m_runners->setPlaceholder({u"worker"_qs, u"The worker is stopped"_qs, u"Press Start, at the top right."_qs});
    for (TableView* table : {m_runners, m_leftAlone}) {
        table->horizontalHeader()->hide();
        table->setSelectionMode(QAbstractItemView::NoSelection);
        table->setFixedHeight(table->verticalHeader()->defaultSectionSize() * 4);
    }
    auto* middle = makeLayout<QHBoxLayout>(nullptr, {}, 12);
    middle->addWidget(makeCard(u"Runners"_qs, m_runners), 2);
    middle->addWidget(makeCard(u"Left untouched"_qs, m_leftAlone, m_leftCount), 3);
    auto* layout =
        makeLayout<QVBoxLayout>(this, {16, 16, 16, 16}, 12, {makeCard(u"Settings"_qs, makeSettings(), m_settingsNote)});
    layout->addLayout(middle);
    layout->addWidget(makeHistory(), 1);

    loadSettings();
    for (QLineEdit* field : {m_queues, m_handlers}) {
        connect(field, &QLineEdit::textChanged, this, &WorkerPage::storeSettings);
    }
    for (QSpinBox* box : {m_concurrency, m_maxConcurrency, m_memory, m_tries, m_timeout}) {
        connect(box, &QSpinBox::valueChanged, this, &WorkerPage::storeSettings);
    }
    for (Switch* toggle : {m_strict, m_watchCode}) {
        connect(toggle, &Switch::toggled, this, &WorkerPage::storeSettings);
    }
    connect(&worker, &WorkerControl::changed, this, &WorkerPage::showStatus);
}

QWidget* WorkerPage::makeHistory() {
    auto* log = new TableView(u"log"_qs, m_worker.log());
    auto* completed = new TableView(u"completed"_qs, m_worker.completed());
    auto* classes = new TableView(u"classes"_qs, m_worker.classes());
    log->setPlaceholder(
        {u"jobs"_qs, u"Nothing has run yet"_qs, u"Each attempt appears here with its outcome and output."_qs});
    completed->setPlaceholder({u"check"_qs, u"Nothing has completed yet"_qs,
                               u"Laravel keeps no row for a job that succeeded, so the worker lists them here."_qs});
    classes->setPlaceholder(
        {u"overview"_qs, u"Nothing has run yet"_qs, u"Each class appears here with its run times and waits."_qs});
    classes->enableSorting(1, Qt::DescendingOrder);
    connect(log, &TableView::linkFollowed, this, [this](const Row& row) {
        if (!row.subject.empty()) {
            Q_EMIT linkFollowed(
                {.page = PageId::Failed, .query = Filter::term("uuid", row.subject), .selectFirst = true});
        }
    });
    auto* tabs = new QTabWidget;
    tabs->addTab(log, u"Log"_qs);
    tabs->addTab(completed, u"Completed"_qs);
    tabs->addTab(classes, u"By class"_qs);
    nameAfterTabs(*tabs);
    m_tally->setContentsMargins(0, 0, 12, 8);
    tabs->setCornerWidget(m_tally);
    QFrame* card = makeFrame(u"card"_qs);
    makeLayout<QVBoxLayout>(card, {1, 4, 1, 5}, 0, {tabs});
    return card;
}

void WorkerPage::setActive(bool active) {
    m_worker.setTablesShown(active);
    showStatus();
}

QWidget* WorkerPage::makeSettings() {
    m_queues->setObjectName(u"workerQueues"_qs);
    m_queues->setPlaceholderText(displayText(m_session.settings().defaultQueue));
    m_queues->setToolTip(plainTooltip(
        u"Separated by commas. The first is emptied before the next gets a turn; * stands for all the others."_qs));
    const bool hasPhp = m_session.opened().source.php.has_value();
    const QString handlersHint =
        hasPhp ? u"Optional: other jobs go to the project's PHP"_qs : u"Maps job classes to programs"_qs;
    m_handlers->setPlaceholderText(m_session.opened().builtInHandlers.byName.empty() ? handlersHint
                                                                                     : u"The sample's are built in"_qs);
    m_maxConcurrency->setSpecialValueText(u"fixed"_qs);
    m_maxConcurrency->setToolTip(u"Runners are added, up to this many, while jobs wait"_qs);
    m_timeout->setSuffix(u" s"_qs);
    m_memory->setSuffix(u" MB"_qs);
    m_memory->setToolTip(u"A PHP process that uses this much is replaced after its job"_qs);
    for (QSpinBox* box : {m_tries, m_timeout}) {
        box->setToolTip(u"For jobs that set none of their own"_qs);
    }
    m_strict->setToolTip(plainTooltip(
        u"Refuse serialized objects: they are not dispatched, and handlers' jobs that hold them fail."_qs));

    const auto titled = [](const QString& title, QWidget* field) {
        auto* column = new QWidget;
        field->setAccessibleName(title);
        makeLayout<QVBoxLayout>(column, {}, 4, {makeLabel(title, TextRole::Caption), field});
        return column;
    };
    QWidget* memory = titled(u"PHP memory"_qs, m_memory);
    auto* numbers =
        makeLayout<QHBoxLayout>(nullptr, {}, 12,
                                {titled(u"Runners"_qs, m_concurrency), titled(u"Scale up to"_qs, m_maxConcurrency),
                                 titled(u"Tries"_qs, m_tries), titled(u"Timeout"_qs, m_timeout), memory, nullptr});
    numbers->addWidget(m_watchCode, 0, Qt::AlignBottom);
    numbers->addWidget(m_strict, 0, Qt::AlignBottom);
    auto* rows = makeLayout<QVBoxLayout>(m_form, {12, 4, 12, 8}, 10);
    rows->addLayout(makeLayout<QHBoxLayout>(
        nullptr, {}, 12, {titled(u"Queues, by priority"_qs, m_queues), titled(u"Handlers file"_qs, m_handlers)}));
    rows->addLayout(numbers);
    for (QWidget* phpOnly : std::initializer_list<QWidget*>{memory, m_watchCode}) {
        phpOnly->setHidden(!hasPhp);
    }
    return m_form;
}

void WorkerPage::loadSettings() {
    const OpenedSource& opened = m_session.opened();
    const WorkerSetup defaults = m_worker.setup();
    const QVariantMap stored =
        opened.temporaryFiles
            ? QVariantMap()
            : m_preferences.value(Preferences::sourceKey(opened.source.location, u"worker"_qs)).toMap();
    m_queues->setText(stored.value(u"queues"_qs, toQString(join(defaults.engine.queues, ", "))).toString());
    m_handlers->setText(stored.value(u"handlers"_qs).toString());
    m_concurrency->setValue(stored.value(u"concurrency"_qs, defaults.engine.concurrency).toInt());
    m_maxConcurrency->setValue(stored.value(u"maxConcurrency"_qs).toInt());
    m_memory->setValue(stored.value(u"memory"_qs, qlonglong{defaults.php.memoryMegabytes}).toInt());
    m_watchCode->setChecked(stored.value(u"watchCode"_qs).toBool());
    m_tries->setValue(stored.value(u"tries"_qs, qlonglong{*defaults.native.worker.tries}).toInt());
    m_timeout->setValue(stored.value(u"timeout"_qs, qlonglong{*defaults.native.worker.timeout}).toInt());
    m_strict->setChecked(stored.value(u"strict"_qs).toBool());
    applySettings();
}

void WorkerPage::applySettings() {
    WorkerSetup& setup = m_worker.setup();
    setup.engine.queues = split(m_queues->text().toStdString(), ',');
    setup.engine.concurrency = m_concurrency->value();
    setup.engine.maxConcurrency = m_maxConcurrency->value();
    setup.php.memoryMegabytes = m_memory->value();
    setup.php.watchCode = m_watchCode->isChecked();
    setup.handlersFile = m_handlers->text().trimmed().toStdString();
    setup.native.worker.tries = m_tries->value();
    setup.native.worker.timeout = m_timeout->value();
    setup.native.strict = m_strict->isChecked();
}

void WorkerPage::storeSettings() {
    applySettings();
    if (!m_session.opened().temporaryFiles) {
        m_preferences.setValue(Preferences::sourceKey(m_session.opened().source.location, u"worker"_qs),
                               QVariantMap{{u"queues"_qs, m_queues->text()},
                                           {u"handlers"_qs, m_handlers->text()},
                                           {u"concurrency"_qs, m_concurrency->value()},
                                           {u"maxConcurrency"_qs, m_maxConcurrency->value()},
                                           {u"memory"_qs, m_memory->value()},
                                           {u"watchCode"_qs, m_watchCode->isChecked()},
                                           {u"tries"_qs, m_tries->value()},
                                           {u"timeout"_qs, m_timeout->value()},
                                           {u"strict"_qs, m_strict->isChecked()}});
    }
}

void WorkerPage::showStatus() {
    if (!isVisible()) {
        return;
    }
    const WorkerStatus& status = m_worker.status();
    m_form->setEnabled(m_worker.isStopped());
    m_settingsNote->setText(m_worker.isStopped() ? QString() : u"Stop the worker to change these"_qs);
    m_tally->setText(toQString(status.tally()));
    std::int64_t left = 0;
    for (const auto& [reason, count] : status.leftAlone) {
        left += count;
    }
    m_leftCount->setText(left > 0 ? toQString(cat(words::count(left, "job"), ", with no attempt spent")) : QString());
    m_leftAlone->setPlaceholder({u"check"_qs, u"Nothing so far"_qs,
                                 u"A job that the worker cannot see through stays on its queue as it is."_qs});
}

} // namespace qs
