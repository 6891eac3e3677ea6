#include "views/pages/locks_page.h"

#include "views/widgets/basics.h"
#include "views/widgets/table_view.h"

namespace qs {

LocksPage::LocksPage(Session& session)
    : m_session(session), m_locks(new LockTableModel(session, this)), m_table(new TableView(u"list"_qs, *m_locks)) {
    m_table->enableSorting(-1);
    setFocusProxy(m_table);
    makeLayout<QVBoxLayout>(this, {}, 0, {m_table});
    connect(m_locks, &LockTableModel::statusChanged, this, &LocksPage::showStatus);
    connect(m_table, &TableView::linkFollowed, this, [this](const Row& row) {
        if (const QString className = row.cells.at(LockTableModel::classColumn).tooltip; !className.isEmpty()) {
            Q_EMIT linkFollowed({.page = PageId::Jobs, .query = Filter::term("class", className.toStdString())});
        }
    });
    showStatus();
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
}

} // namespace qs
