#include "views/top_bar.h"

#include "base/text.h"
#include "base/words.h"
#include "views/pages/page.h"
#include "views/search_box.h"
#include "views/theme.h"
#include "views/widgets/ancestor.h"

namespace qs {

TopBar::TopBar(Session& session, WorkerControl& worker)
    : m_session(session),
      m_worker(worker),
      m_title(makeLabel({}, TextRole::Title)),
      m_search(new SearchBox(session)),
      m_age(new ElidedLabel(scaledFont(0.9), Tone::Muted)),
      m_workerState(new Pill),
      m_pause(makeButton(u"pause"_qs, {})),
      m_startStop(makeButton(u"startStop"_qs, {})) {
    setObjectName(u"topBar"_qs);
    const int digit = fontMetrics().horizontalAdvance(u'0');
    m_title->setObjectName(u"pageTitle"_qs);
    m_title->setMinimumWidth(digit * 11);
    m_search->setMaximumWidth(digit * 56);
    m_age->setObjectName(u"age"_qs);
    m_age->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_age->setMinimumWidth(digit * (session.settings().fixedNow ? 24 : 14));
    m_startStop->setToolTip(u"F6"_qs);
    m_startStop->setMinimumWidth(digit * 10);
    QPushButton* dispatch = makeButton(u"dispatch"_qs, u"Dispatch"_qs, u"dispatch"_qs);
    dispatch->setToolTip(u"Put work on a queue (Ctrl+N)"_qs);
    auto* layout = makeLayout<QHBoxLayout>(this, {16, 10, 12, 10}, 8,
                                           {m_title, m_search, m_age, dispatch, m_workerState, m_pause, m_startStop});
    layout->setStretch(1, 4);
    layout->setStretch(2, 1);
    layout->insertSpacing(4, 8);
    layout->insertSpacing(3, 4);

    connect(m_search, &SearchBox::searchRequested, this, &TopBar::searchRequested);
    connect(dispatch, &QPushButton::clicked, this, &TopBar::dispatchRequested);
    connect(m_startStop, &QPushButton::clicked, this,
            [this] { m_worker.isStopped() ? m_worker.start() : m_worker.stop(); });
    connect(m_pause, &QPushButton::clicked, this,
            [this] { m_worker.setPaused(m_worker.status().state == WorkerState::Running); });
    connect(&worker, &WorkerControl::changed, this, &TopBar::showWorker);
    connect(&session, &Session::updated, this, &TopBar::showAge);
    connect(&m_ageTimer, &QTimer::timeout, this, &TopBar::showAge);
    m_ageTimer.start(std::chrono::seconds(1));
    showAge();
    showWorker();
}

void TopBar::showPage(const QString& title, const Page& page) {
    const QString searchHint = page.searchHint();
    m_title->setText(title);
    m_search->setPlaceholderText(searchHint.isEmpty() ? u"Search jobs"_qs : searchHint);
    m_search->showQuery(page.query(), page.searchedRows());
}

void TopBar::focusSearch() {
    m_search->setFocus();
    m_search->selectAll();
}

void TopBar::showAge() {
    const auto age = static_cast<Seconds>(toSeconds(m_session.snapshotAge()));
    if (const auto frozen = m_session.settings().fixedNow) {
        m_age->setText(toQString("As of " + words::exact(*frozen)));
    } else if (!m_session.snapshot()) {
        m_age->setText(u"Counting…"_qs);
    } else {
        m_age->setText(toQString(age <= 1 ? "Updated just now" : cat("Updated ", words::relative(0, age))));
    }
}

void TopBar::showWorker() {
    constexpr std::array tones{Tone::Muted, Tone::Good, Tone::Warning, Tone::Warning};
    const WorkerStatus& status = m_worker.status();
    const bool waiting = status.state == WorkerState::Running && !status.error.empty();
    m_workerState->set(toQString(cat("Worker ", waiting ? "blocked" : nameOf(status.state))),
                       waiting ? Tone::Bad : tones.at(static_cast<std::size_t>(status.state)));
    m_workerState->setToolTip(plainTooltip(displayText(status.error)));
    const bool paused = status.state == WorkerState::Paused;
    restyleButton(m_pause, {}, paused ? u"start"_qs : u"pause"_qs, ButtonRole::Normal);
    m_pause->setAccessibleName(paused ? u"Resume"_qs : u"Pause"_qs);
    m_pause->setToolTip(m_pause->accessibleName() + u" (F7)"_qs);
    m_pause->setEnabled(paused || status.state == WorkerState::Running);
    if (status.state == WorkerState::Stopping) {
        restyleButton(m_startStop, u"Force stop"_qs, u"stop"_qs, ButtonRole::Danger);
    } else if (status.state == WorkerState::Stopped) {
        restyleButton(m_startStop, u"Start"_qs, u"start"_qs, ButtonRole::Primary);
    } else {
        restyleButton(m_startStop, u"Stop"_qs, u"stop"_qs, ButtonRole::Normal);
    }
}

} // namespace qs
