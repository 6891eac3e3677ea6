#include "views/pages/locks_page.h"

#include "actions/cache_actions.h"
#include "base/text.h"
#include "base/words.h"
#include "views/widgets/action_bar.h"
#include "views/widgets/detail_strip.h"
#include "views/widgets/progress_control.h"
#include "views/widgets/table_view.h"

#include <QAction>
#include <QMenu>

namespace qs {

namespace {

/// Holders are found by the diagnosis, which reads every job.
QWidget* makeLinkingProgress(Session& session) {
    Diagnostician& doctor = session.diagnostician();
    auto* control = new ProgressControl(u"Look for the holders again"_qs,
                                        [&doctor] { doctor.progress() ? doctor.cancel() : doctor.renew(); });
    const auto follow = [control, &session, &doctor] {
        const auto seen = static_cast<double>(doctor.progress().value_or(0));
        const auto all = static_cast<double>(session.snapshot() ? session.snapshot()->total.waiting() : 0);
        control->display(seen > 0 ? std::optional(seen / std::max(seen, all)) : std::nullopt, doctor.isCancelled());
    };
    for (const auto signal : {&Diagnostician::progressed, &Diagnostician::updated}) {
        QObject::connect(&doctor, signal, control, follow);
    }
    follow();
    return control;
}

} // namespace

LocksPage::LocksPage(Session& session, ActionRunner& runner)
    : m_session(session),
      m_runner(runner),
      m_locks(new LockTableModel(session, this)),
      m_table(new TableView(u"list"_qs, *m_locks)),
      m_detail(new DetailStrip(u"lockDetail"_qs)),
      m_holder(m_detail->addButton(u"holder"_qs, u"Show the holder"_qs)),
      m_waiters(m_detail->addButton(u"waiters"_qs, {})) {
    m_table->enableSorting(-1);
    m_table->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_table->setAccessibleName(u"Locks"_qs);
    setFirstFocus(m_table);
    makeLayout<QVBoxLayout>(this, {}, 0, {makeToolBar(), m_table, m_detail})->setStretch(1, 1);
    connect(m_locks, &LockTableModel::statusChanged, this, &LocksPage::showStatus);
    connect(&runner, &ActionRunner::changed, m_locks, &LockTableModel::reload);
    connect(m_table, &TableView::selectionAltered, this, &LocksPage::showSelection);
    connect(m_table, &TableView::linkFollowed, this, &LocksPage::goToHolder);
    connect(m_holder, &QPushButton::clicked, this, &LocksPage::goToHolder);
    connect(m_waiters, &QPushButton::clicked, this, &LocksPage::goToWaiters);
    showStatus();
}

QWidget* LocksPage::makeToolBar() {
    auto* actions = new ActionBar(*m_table);
    m_releaseOrphans = actions->addButton({u"releaseOrphans"_qs, u"Release the orphans"_qs},
                                          [this] { m_runner.start(releaseLocksAction(orphans())); });
    m_release = actions->addButton(
        {u"release"_qs, u"Release"_qs, u"unlock"_qs, ButtonRole::Normal, QKeySequence::Delete}, [this] {
            std::vector<Lock> locks;
            std::ranges::transform(m_table->selectedItems<LinkedLock>(), std::back_inserter(locks), &LinkedLock::lock);
            m_runner.start(releaseLocksAction(locks));
        });
    m_count = new ElidedLabel(font(), Tone::Muted);
    m_count->setObjectName(u"count"_qs);
    QFrame* bar = makeFrame(u"toolBar"_qs);
    makeLayout<QHBoxLayout>(bar, {14, 8, 12, 8}, 6, {m_count, makeLinkingProgress(m_session), actions})
        ->setStretch(0, 1);
    return bar;
}

void LocksPage::arrive(const Destination& destination) {
    m_locks->setRows({});
    search(destination.query);
    m_selectFirst = destination.selectFirst;
}

void LocksPage::setActive(bool active) {
    m_session.diagnostician().setWatched(this, active);
    m_locks->setActive(active);
}

std::vector<Lock> LocksPage::orphans() const {
    std::vector<Lock> locks;
    for (int row = 0; row < m_locks->rowCount(); ++row) {
        if (const auto& linked = std::any_cast<const LinkedLock&>(m_locks->rowAt(row)->item);
            linked.subject.orphan && !linked.lock.isExpired(m_session.now())) {
            locks.push_back(linked.lock);
        }
    }
    return locks;
}

void LocksPage::showStatus() {
    if (m_locks->trouble() || m_locks->isLoading()) {
        m_table->setPlaceholder(Placeholder::unread(m_locks->trouble()));
    } else if (m_session.snapshot() && !m_session.snapshot()->heldLocks) {
        m_table->setPlaceholder(
            {u"database"_qs, u"The locks are out of reach"_qs,
             u"There is no cache_locks table. The application may keep its locks elsewhere, such as in Redis."_qs});
    } else if (m_session.snapshot() && !m_session.snapshot()->locksAreListed && query().empty()) {
        m_table->setPlaceholder({u"folder"_qs, u"No queued job holds a lock"_qs,
                                 u"The file cache store cannot be listed, so other locks cannot be seen."_qs});
    } else {
        m_table->setPlaceholder(query().empty()
                                    ? Placeholder{u"unlock"_qs, u"No locks are held"_qs,
                                                  u"Unique jobs and WithoutOverlapping take their locks here."_qs}
                                    : Placeholder::noMatch(u"locks"_qs));
    }
    const std::int64_t orphanCount = std::ssize(orphans());
    m_count->setText(toQString(cat(words::count(m_locks->rowCount(), "lock"),
                                   orphanCount > 0 ? ", " + words::count(orphanCount, "orphan") : "")));
    m_releaseOrphans->setEnabled(orphanCount > 0);
    if (m_locks->rowCount() > 0 && std::exchange(m_selectFirst, false)) {
        m_table->selectRow(0);
    }
    showSelection();
}

void LocksPage::showSelection() {
    const auto* linked = m_table->focusedItem<LinkedLock>();
    m_release->setEnabled(m_table->selectedCount() > 0);
    m_detail->describe(linked ? linked->explanation(m_session.now()) : "", linked ? linked->lock.key : "");
    m_holder->setVisible(linked && linked->holder);
    m_waiters->setVisible(linked && !linked->waiters.empty());
    if (linked) {
        m_waiters->setText(
            toQString(cat("Show ", words::count(std::ssize(linked->waiters),
                                                linked->subject.kind == LockKind::Unique ? "twin" : "waiter"))));
    }
}

void LocksPage::goToHolder() {
    if (const auto* linked = m_table->focusedItem<LinkedLock>(); linked && linked->holder) {
        Q_EMIT linkFollowed(Destination::job(*linked->holder));
    } else if (linked && !linked->subject.className.empty()) {
        Q_EMIT linkFollowed({.page = PageId::Jobs, .query = Filter::term("class", linked->subject.className)});
    }
}

void LocksPage::goToWaiters() {
    constexpr std::size_t mostListed = 25;
    const std::vector<JobId> waiters = m_table->focusedItem<LinkedLock>()->waiters;
    if (waiters.size() == 1) {
        Q_EMIT linkFollowed(Destination::job(waiters.front()));
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const JobId id : std::span(waiters).first(std::min(mostListed, waiters.size()))) {
        menu->addAction(toQString(cat("Job ", id)), this, [this, id] { Q_EMIT linkFollowed(Destination::job(id)); });
    }
    menu->popup(m_waiters->mapToGlobal(QPoint(0, -menu->sizeHint().height())));
}

} // namespace qs
