#include "views/pages/causes_pane.h"

#include "base/text.h"
#include "base/words.h"
#include "monitor/causes.h"
#include "views/widgets/detail_strip.h"
#include "views/widgets/table_view.h"

namespace qs {

CausesPane::CausesPane(Session& session)
    : m_session(session),
      m_causes(new CauseTableModel(session, this)),
      m_table(new TableView(u"causes"_qs, *m_causes)),
      m_detail(new DetailStrip(u"causeDetail"_qs)) {
    m_table->setAccessibleName(u"Causes"_qs);
    m_table->enableSorting(-1);
    m_table->useTwoLineRows();
    makeLayout<QVBoxLayout>(this, {}, 0, {m_table, m_detail})->setStretch(0, 1);
    connect(m_detail->addButton(u"allCauses"_qs, u"Show all"_qs), &QPushButton::clicked, this, &CausesPane::chooseNone);
    connect(m_table, &TableView::selectionAltered, this, &CausesPane::showSelection);
    connect(m_causes, &CauseTableModel::statusChanged, this, [this] {
        m_table->setPlaceholder(Placeholder::unread(m_causes->trouble()));
        setHidden(m_causes->rowCount() == 0 && !m_causes->trouble());
        showSelection();
    });
    m_table->setPlaceholder(Placeholder::loading());
}

void CausesPane::chooseNone() {
    m_table->clearSelection();
    showSelection();
}

void CausesPane::showSelection() {
    const auto* group = m_table->focusedItem<CauseGroup>();
    const std::string term = group ? Filter::term("cause", group->id) : "";
    if (group) {
        const Cause& cause = group->cause;
        const std::string first =
            group->firstSeen ? "First seen " + words::relative(*group->firstSeen, m_session.now()) : "";
        m_detail->describe(group->explanation.empty()
                               ? cat(words::count(group->count, "failure"), " of ", group->jobNames(), '.')
                               : group->explanation,
                           cat(first, first.empty() || cause.file.empty() ? "" : "  ·  ", cause.file,
                               cause.file.empty() ? "" : cat(':', cause.line)));
    } else {
        m_detail->describe({});
    }
    if (std::exchange(m_term, term) != term) {
        Q_EMIT causeChosen();
    }
}

} // namespace qs
