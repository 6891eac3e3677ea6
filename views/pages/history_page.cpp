#include "views/pages/history_page.h"

#include "base/text.h"
#include "base/words.h"
#include "views/dialogs/dialog.h"
#include "views/widgets/action_bar.h"
#include "views/widgets/table_view.h"

#include <QAction>

namespace qs {

HistoryPage::HistoryPage(Session& session, ActionRunner& runner)
    : m_session(session),
      m_runner(runner),
      m_entries(new HistoryTableModel(session, this)),
      m_table(new TableView(u"list"_qs, *m_entries)),
      m_retention(new ElidedLabel(font(), Tone::Muted)) {
    m_table->setAccessibleName(u"History"_qs);
    setFirstFocus(m_table);
    m_retention->setObjectName(u"retention"_qs);
    auto* actions = new ActionBar(*m_table);
    m_undo = actions->addButton({u"undo"_qs, u"Undo"_qs, u"undo"_qs, ButtonRole::Primary},
                                [this] { m_runner.undo(m_table->focusedItem<HistoryEntry>()->id); });
    m_empty = actions->addButton({u"emptyHistory"_qs, u"Empty the history…"_qs}, [this] { askToEmpty(); });
    QFrame* bar = makeFrame(u"toolBar"_qs);
    makeLayout<QHBoxLayout>(bar, {14, 8, 12, 8}, 6, {m_retention, actions})->setStretch(0, 1);
    makeLayout<QVBoxLayout>(this, {}, 0, {bar, m_table});
    connect(m_entries, &HistoryTableModel::statusChanged, this, &HistoryPage::showStatus);
    connect(m_table, &TableView::selectionAltered, this, &HistoryPage::showSelection);
    connect(&runner, &ActionRunner::changed, m_entries, &HistoryTableModel::reload);
    m_table->setPlaceholder(Placeholder::loading());
    showSelection();
}

void HistoryPage::showStatus() {
    if (m_entries->trouble()) {
        m_table->setPlaceholder(Placeholder::failure(*m_entries->trouble()));
    } else {
        m_table->setPlaceholder(
            query().empty()
                ? Placeholder{u"history"_qs, u"Nothing has been changed from here"_qs,
                              u"Retries, deletes and repairs are listed here, and what was deleted can be brought back."_qs}
                : Placeholder::noMatch(u"actions"_qs));
    }
    m_measuring = m_session.fetcher().run(
        [history = m_session.history()](Background::Context&) { return history.savedBytes(); },
        [this](std::int64_t bytes) {
            m_retention->setText(toQString(
                cat("Kept on this machine for ", History::keptDays, " days",
                    bytes > 0 ? cat(", with ", words::size(static_cast<std::size_t>(bytes)), " of saved rows") : "")));
        },
        [](const Error&) {});
    showSelection();
}

void HistoryPage::showSelection() {
    const auto* entry = m_table->focusedItem<HistoryEntry>();
    m_undo->setEnabled(entry && entry->isUndoable());
    m_empty->setEnabled(m_entries->rowCount() > 0);
}

void HistoryPage::askToEmpty() {
    askFirst(this, "Empty the history?",
             {"The rows that were saved for undo go with it, so nothing that was deleted can be brought back."},
             u"Empty"_qs, ButtonRole::Danger, [this] {
                 m_emptying = m_session.fetcher().run(
                     [history = m_session.history()](Background::Context&) { return history.empty(); },
                     [this](std::int64_t) { m_entries->reload(); },
                     [this](const Error& error) { m_runner.complain(error); });
             });
}

} // namespace qs
