#include "views/pages/queues_page.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/secrets.h"
#include "views/dialogs/dialog.h"
#include "views/widgets/banner.h"
#include "views/widgets/table_view.h"

namespace qs {
namespace {

Row brokerQueueRow(const BrokerQueue& queue) {
    const bool holdsDeadLetters = queue.controls.contains(QueueControl::Redrive) && queue.counts.ready > 0;
    const Cell kind = queue.pausedFor > 0 ? Cell::pill("paused", Tone::Warning)
                                          : Cell::pill(queue.kind, holdsDeadLetters ? Tone::Bad : Tone::Muted);
    const std::string pause = queue.pausedFor > 0 ? cat("Resumes in ", words::span(queue.pausedFor), "; ") : "";
    Cell details = Cell::plain(pause + labelsText(queue.facts), Tone::Muted);
    details.tooltip = details.text;
    return Row::about(queue.name, {Cell::strong(queue.name), kind, details, Cell::count(queue.counts.ready),
                                   Cell::count(queue.counts.delayed - queue.buried), Cell::count(queue.counts.reserved),
                                   Cell::count(queue.buried, Tone::Warning)});
}

Row nextJobRow(const std::string& state, const DecodedJob& job) {
    return {job.row().id,
            {Cell::pill(state, state == "buried" ? Tone::Warning : toneOf(job.state())),
             Cell::plain(cat(job.row().id), Tone::Muted),
             Cell::strong(shortNameOf(job.payload()), job.payload().displayName()),
             Cell::plain(summarizeMasked(job.payload()), Tone::Muted), Cell::plain(job.attemptsText())}};
}

} // namespace

QueuesPage::QueuesPage(Session& session, Banner& banner)
    : m_session(session),
      m_banner(banner),
      m_queueRows(new SmallTableModel({{u"Queue"_qs, 24},
                                       {u"Kind"_qs, 14},
                                       {u"Details"_qs},
                                       {u"Ready"_qs, 10, Qt::AlignRight},
                                       {u"Delayed"_qs, 10, Qt::AlignRight},
                                       {u"Reserved"_qs, 10, Qt::AlignRight},
                                       {u"Buried"_qs, 10, Qt::AlignRight}},
                                      systemTime, this)),
      m_table(new TableView(u"brokerQueues"_qs, *m_queueRows)),
      m_nextRows(new SmallTableModel(
          {{u"State"_qs, 12}, {u"ID"_qs, 18}, {u"Job"_qs, 24}, {u"Arguments"_qs}, {u"Tries"_qs, 10, Qt::AlignRight}},
          systemTime, this)),
      m_nextTable(new TableView(u"nextJobs"_qs, *m_nextRows)) {
    m_table->enableSorting(0);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    m_table->setPlaceholder(Placeholder::loading());
    m_table->setAccessibleName(u"Queues"_qs);
    setFirstFocus(m_table);
    m_nextTable->makeRowsLinks();
    m_nextCard = new QWidget;
    makeLayout<QVBoxLayout>(m_nextCard, {16, 12, 16, 16}, 0, {makeCard(u"Next in each state"_qs, m_nextTable)});
    m_nextCard->setFixedHeight(fontMetrics().height() * 14);
    makeLayout<QVBoxLayout>(this, {}, 0, {makeControls(), m_table, m_nextCard});
    connect(&session, &Session::updated, this, &QueuesPage::reload);
    connect(m_table, &TableView::selectionAltered, this, &QueuesPage::showSelection);
    connect(m_table, &TableView::linkFollowed, this,
            [this](const Row& row) { Q_EMIT linkFollowed(Destination::jobsIn(row.subject, {})); });
    connect(m_nextTable, &TableView::linkFollowed, this, [this](const Row& row) {
        Q_EMIT linkFollowed({.page = PageId::Jobs, .query = cat("id:", row.key), .selectFirst = true});
    });
    showSelection();
}

void QueuesPage::setActive(bool /*active*/) {
    reload();
}

QWidget* QueuesPage::makeControls() {
    QFrame* bar = makeFrame(u"toolBar"_qs);
    m_explanation = makeWrappingLabel({});
    m_explanation->setObjectName(u"queueExplanation"_qs);
    auto* layout = makeLayout<QHBoxLayout>(bar, {16, 8, 16, 8}, 8);
    layout->addWidget(m_explanation, 1);
    m_buttons = {{QueueControl::Sample, makeButton(u"sampleQueue"_qs, u"Sample…"_qs, u"search"_qs)},
                 {QueueControl::Purge, makeButton(u"purgeQueue"_qs, u"Purge…"_qs, u"delete"_qs)},
                 {QueueControl::Redrive, makeButton(u"redriveQueue"_qs, u"Redrive…"_qs, u"retry"_qs)},
                 {QueueControl::Kick, makeButton(u"kickTube"_qs, {}, u"start"_qs)},
                 {QueueControl::Pause, makeButton(u"pauseTube"_qs, {}, u"pause"_qs)}};
    for (const auto& [control, button] : m_buttons) {
        connect(button, &QPushButton::clicked, this, [this, chosen = control] { ask(chosen); });
        layout->addWidget(button);
    }
    // The rows stay where they are when the buttons appear.
    bar->setMinimumHeight(m_buttons.at(QueueControl::Sample)->sizeHint().height() + 20);
    return bar;
}

void QueuesPage::reload() {
    if (!isVisible() || std::exchange(m_isReading, true)) {
        return;
    }
    m_reading =
        m_session.scanner().run([](Background::Context& context) { return describeBrokerQueues(context.workspace()); },
                                [this](std::vector<BrokerQueue> queues) {
                                    m_isReading = false;
                                    m_queues = std::move(queues);
                                    showQueues();
                                },
                                [this](const Error& error) {
                                    m_isReading = false;
                                    m_table->setPlaceholder(Placeholder::failure(error));
                                });
}

void QueuesPage::showQueues() {
    std::vector<Row> rows;
    std::ranges::transform(m_queues, std::back_inserter(rows), brokerQueueRow);
    m_queueRows->setRows(std::move(rows));
    m_table->setColumnHidden(m_queueRows->columnCount() - 1,
                             std::ranges::none_of(m_queues, [](const BrokerQueue& queue) {
                                 return queue.controls.contains(QueueControl::Pause);
                             }));
    m_table->setPlaceholder(
        {u"jobs"_qs, u"There are no queues"_qs, u"SQS queues and Beanstalkd tubes appear here."_qs});
    showSelection();
}

void QueuesPage::showSelection() {
    const BrokerQueue none;
    const BrokerQueue& queue = selected() ? *selected() : none;
    for (const auto& [control, button] : m_buttons) {
        button->setVisible(queue.controls.contains(control));
        button->setEnabled(!m_isBusy);
    }
    m_buttons.at(QueueControl::Kick)->setText(queue.buried > 0 ? u"Kick buried jobs"_qs : u"Kick delayed jobs"_qs);
    restyleButton(m_buttons.at(QueueControl::Pause), queue.pausedFor > 0 ? u"Resume"_qs : u"Pause for an hour"_qs,
                  queue.pausedFor > 0 ? u"start"_qs : u"pause"_qs, ButtonRole::Normal);
    m_explanation->setText(queue.controls.empty() ? u"Select a queue to act on it."_qs
                           : queue.controls.contains(QueueControl::Sample)
                               ? u"Counts are approximate. SQS cannot list, delete or move single messages."_qs
                               : u"Beanstalkd cannot move or delay a job, or touch one that a worker has."_qs);
    std::vector<Row> rows;
    rows.reserve(queue.next.size());
    for (const auto& [state, job] : queue.next) {
        rows.push_back(nextJobRow(state, {job, m_session.settings(), m_session.now()}));
    }
    m_nextCard->setVisible(!rows.empty());
    m_nextRows->setRows(std::move(rows));
}

const BrokerQueue* QueuesPage::selected() const {
    const auto row = m_table->focusedRow();
    const auto found =
        row ? std::ranges::find(m_queues, m_queueRows->rowAt(*row)->subject, &BrokerQueue::name) : m_queues.end();
    return found == m_queues.end() ? nullptr : &*found;
}

void QueuesPage::ask(QueueControl control) {
    const BrokerQueue& queue = *selected();
    const std::int64_t amount = control == QueueControl::Sample ? usualSampleSize
                                : control == QueueControl::Kick ? everyJobOfTube
                                : queue.pausedFor > 0           ? 0
                                                                : usualTubePause;
    const QueueOrder order{control, queue.name, amount};
    if (order.warning().empty() || m_session.isLocked()) {
        carryOut(order);
        return;
    }
    askFirst(this, order.question(), {order.warning()}, m_buttons.at(control)->text().chopped(1),
             control == QueueControl::Purge ? ButtonRole::Danger : ButtonRole::Primary,
             [this, order] { carryOut(order); });
}

void QueuesPage::carryOut(const QueueOrder& order) {
    m_isBusy = true;
    m_writing =
        m_session.write([order, history = m_session.history()](
                            Background::Context& context) { return controlQueue(context.workspace(), order, history); },
                        [this, order](const std::string& done) {
                            m_isBusy = false;
                            m_banner.say(Tone::Good, done);
                            m_session.refresh();
                            if (order.control == QueueControl::Sample) {
                                Q_EMIT linkFollowed({.page = PageId::Jobs, .queue = order.queue, .selectFirst = true});
                            }
                        },
                        [this](const Error& error) {
                            m_isBusy = false;
                            m_banner.sayError(error);
                        });
    showSelection();
}

} // namespace qs
