#include "views/pages/horizon_page.h"

#include "views/widgets/basics.h"
#include "views/widgets/table_view.h"

#include <QTabWidget>

namespace qs {

HorizonPage::HorizonPage(Session& session)
    : m_supervisors(new SupervisorTableModel(session, this)),
      m_supervisorTable(new TableView(u"supervisors"_qs, *m_supervisors)),
      m_tabs(new QTabWidget) {
    m_tabs->setObjectName(u"horizonLists"_qs);
    m_supervisorTable->setSelectionMode(QAbstractItemView::NoSelection);
    for (const Horizon::List list : {Horizon::List::Completed, Horizon::List::Failed}) {
        const bool failed = list == Horizon::List::Failed;
        auto* model = new HorizonJobTableModel(session, list, this);
        auto* table = new TableView(failed ? u"horizonFailed"_qs : u"horizonCompleted"_qs, *model);
        table->setAccessibleName(failed ? u"Failed jobs"_qs : u"Completed jobs"_qs);
        table->enableSorting(-1);
        m_lists.emplace_back(model, table);
        m_tabs->addTab(table, failed ? u"Failed"_qs : u"Completed"_qs);
        connect(model, &FilteredTableModel::statusChanged, this, &HorizonPage::showStatus);
    }
    m_lists.back().second->makeRowsLinks();
    connect(m_lists.back().second, &TableView::linkFollowed, this, [this](const Row& row) {
        Q_EMIT linkFollowed({.page = PageId::Failed, .query = Filter::term("uuid", row.subject), .selectFirst = true});
    });
    connect(m_supervisors, &FilteredTableModel::statusChanged, this, &HorizonPage::showStatus);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] { setActive(isVisible()); });
    auto* layout = makeLayout<QVBoxLayout>(this, {16, 16, 16, 16}, 12);
    layout->addWidget(makeCard(u"Supervisors"_qs, m_supervisorTable), 2);
    layout->addWidget(makeCard(u"Jobs"_qs, m_tabs,
                               makeLabel(u"the newest %1"_qs.arg(HorizonJobTableModel::mostRows), TextRole::Caption)),
                      5);
    showStatus();
}

void HorizonPage::applyQuery() {
    const Filter filter = parseQuery();
    std::ranges::for_each(m_lists, [&](const auto& list) { list.first->setFilter(filter); });
}

void HorizonPage::setActive(bool active) {
    m_supervisors->setActive(active);
    std::ranges::for_each(
        m_lists, [&](const auto& list) { list.first->setActive(active && list.second == m_tabs->currentWidget()); });
}

void HorizonPage::showStatus() {
    const auto show = [](const FilteredTableModel& model, TableView& table, const Placeholder& empty) {
        table.setPlaceholder(model.trouble() || model.isLoading() ? Placeholder::unread(model.trouble()) : empty);
    };
    show(*m_supervisors, *m_supervisorTable,
         {u"pause"_qs, u"Horizon is not running"_qs, u"Start it with php artisan horizon."_qs, Tone::Warning});
    for (const auto& [model, table] : m_lists) {
        show(*model, *table,
             query().empty() ? Placeholder{u"check"_qs, u"Horizon has no such jobs"_qs,
                                           u"It keeps them for as long as trim in config/horizon.php says."_qs}
                             : Placeholder::noMatch(u"jobs"_qs));
    }
}

} // namespace qs
