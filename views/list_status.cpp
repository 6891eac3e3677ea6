#include "views/list_status.h"

#include "base/text.h"
#include "base/words.h"
#include "views/widgets/basics.h"
#include "views/widgets/table_view.h"

namespace qs {

ListStatus::ListStatus(JobListModel& model, TableView& table) : m_model(model), m_table(table), m_count(new ElidedLabel(font(), Tone::Muted)) {
    m_count->setObjectName(u"count"_qs);
    m_count->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    makeLayout<QHBoxLayout>(this, {}, 6, {m_count});
    connect(&model, &JobListModel::statusChanged, this, &ListStatus::showCount);
    connect(&table, &TableView::selectionAltered, this, &ListStatus::showCount);
    showCount();
}

void ListStatus::showCount() {
    const std::int64_t selected = m_table.selectedCount();
    const std::string total = words::count(m_model.rowCount(), nounOf(m_model.kind()));
    m_count->setText(toQString(cat(selected > 0 ? cat(words::number(selected), " of ") : "", total, m_model.isLoading() ? " so far" : "")));
}

} // namespace qs
