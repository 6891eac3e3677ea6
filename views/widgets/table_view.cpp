#include "views/widgets/table_view.h"

#include "views/theme.h"
#include "views/widgets/cell_painter.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace qs {
namespace {

constexpr int cellPadding = 12;

/// Draws the sort mark beside the title, where a style sheet would put it over right-aligned text.
class TableHeader final : public QHeaderView {
public:
    explicit TableHeader(QWidget* parent) : QHeaderView(Qt::Horizontal, parent) {
        setHighlightSections(false);
        setFixedHeight(fontMetrics().height() + 16);
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int section) const override {
        constexpr int markSize = 13;
        const bool sorted = isSortIndicatorShown() && sortIndicatorSection() == section;
        const int alignment = model()->headerData(section, orientation(), Qt::TextAlignmentRole).toInt();
        painter->fillRect(QRect(rect.left(), rect.bottom(), rect.width(), 1), colors().border);
        painter->setFont(scaledFont(0.9, QFont::Medium));
        painter->setPen(sorted ? colors().text : colors().muted);
        QRect title;
        painter->drawText(rect.adjusted(cellPadding, 0, -cellPadding, 0), alignment,
                          model()->headerData(section, orientation()).toString(), &title);
        if (sorted) {
            const int left = (alignment & Qt::AlignRight) != 0 ? title.left() - markSize - 2 : title.right() + 3;
            themedIcon(sortIndicatorOrder() == Qt::AscendingOrder ? u"up"_qs : u"down"_qs)
                .paint(painter, QRect(left, rect.center().y() - (markSize / 2), markSize, markSize));
        }
    }
};

} // namespace

class TableView::Delegate final : public QStyledItemDelegate {
public:
    explicit Delegate(TableView& view) : QStyledItemDelegate(&view), m_view(view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const bool focusedLink = m_view.m_links && m_view.hasFocus() && m_view.currentIndex().row() == index.row();
        if (option.state.testFlag(QStyle::State_Selected) || focusedLink) {
            painter->fillRect(option.rect, colors().selection);
        } else if (index.row() == m_view.m_hoveredRow) {
            painter->fillRect(option.rect, m_view.m_ruled ? colors().hover : colors().border);
        }
        if (index.column() == 0 && m_view.hasFocus() && m_view.currentIndex().row() == index.row() &&
            m_view.window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
            // Tab leads here without selecting a row.
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), colors().accent);
        }
        if (m_view.m_ruled) {
            painter->fillRect(QRect(option.rect.left(), option.rect.bottom(), option.rect.width(), 1), colors().hover);
        }
        const TableModel& model = m_view.m_model;
        const QRect area = option.rect.adjusted(cellPadding, 0, -cellPadding, 0);
        if (const Cell* cell = model.cellAt(index)) {
            painter->save();
            painter->setFont(option.font);
            paintCell(*painter, area, *cell, model.textOf(*cell),
                      model.columns()[static_cast<std::size_t>(index.column())].alignment);
            painter->restore();
        } else if (!model.rowAt(index.row())) {
            painter->fillRect(QRect(area.left(), area.center().y() - 3, area.width(), 8), colors().hover);
        }
    }

private:
    TableView& m_view;
};

TableView::TableView(const QString& objectName, TableModel& model) : m_model(model) {
    setObjectName(objectName);
    setHorizontalHeader(new TableHeader(this));
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 16);
    setModel(&model);
    // With the view's selection, the header would ask about every row whenever it is painted.
    horizontalHeader()->setSelectionModel(new QItemSelectionModel(&model, this));
    horizontalHeader()->setMinimumSectionSize(36);
    for (int index = 0; const Column& column : model.columns()) {
        horizontalHeader()->setSectionResizeMode(index,
                                                 column.width == 0 ? QHeaderView::Stretch : QHeaderView::Interactive);
        setColumnWidth(index++, (column.width * fontMetrics().horizontalAdvance(u'0')) + 8);
    }
    setItemDelegate(new Delegate(*this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setShowGrid(false);
    setWordWrap(false);
    setTabKeyNavigation(false);
    setMouseTracking(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumSize(120, 40);

    connect(this, &QTableView::doubleClicked, this,
            [this](const QModelIndex& index) { follow(m_links ? QModelIndex() : index); });
    connect(&model, &TableModel::rowsAboutToShift, this,
            [this] { m_place = Place{selectedRanges(), currentIndex().row(), verticalScrollBar()->value()}; });
    connect(&model, &TableModel::rowsShifted, this, &TableView::restorePlace);
}

void TableView::enableSorting(int column, Qt::SortOrder order) {
    horizontalHeader()->setSortIndicator(column, order);
    setSortingEnabled(true);
}

void TableView::useTwoLineRows() {
    verticalHeader()->setDefaultSectionSize((fontMetrics().height() * 2) + 15);
}

void TableView::makeRowsLinks() {
    m_links = true;
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::TabFocus);
    connect(this, &QTableView::clicked, this, &TableView::follow);
}

void TableView::setPlaceholder(const Placeholder& placeholder) {
    m_placeholder = placeholder;
    viewport()->update();
}

std::int64_t TableView::selectedCount() const {
    std::int64_t count = 0;
    for (const RowShift::Range& range : selectedRanges()) {
        count += range.count;
    }
    return count;
}

std::vector<RowKey> TableView::selectedKeys() const {
    std::vector<RowKey> keys;
    for (const RowShift::Range& range : selectedRanges()) {
        for (int row = range.first; row < range.first + range.count; ++row) {
            keys.push_back(m_model.keyAt(row));
        }
    }
    return keys;
}

std::optional<int> TableView::focusedRow() const {
    return currentIndex().isValid() && selectionModel()->isSelected(currentIndex())
               ? std::optional(currentIndex().row())
               : std::nullopt;
}

void TableView::paintEvent(QPaintEvent* event) {
    if (m_model.rowCount() > 0 || m_placeholder.title.isEmpty()) {
        QTableView::paintEvent(event);
        return;
    }
    QPainter painter(viewport());
    m_placeholder.paint(painter, viewport()->rect());
}

void TableView::mouseMoveEvent(QMouseEvent* event) {
    if (const int row = rowAt(event->position().toPoint().y()); std::exchange(m_hoveredRow, row) != row) {
        viewport()->setCursor(m_links && row >= 0 ? Qt::PointingHandCursor : Qt::ArrowCursor);
        viewport()->update();
    }
    QTableView::mouseMoveEvent(event);
}

void TableView::leaveEvent(QEvent* event) {
    m_hoveredRow = -1;
    viewport()->update();
    QTableView::leaveEvent(event);
}

void TableView::keyPressEvent(QKeyEvent* event) {
    const bool toEnd = event->key() == Qt::Key_End;
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        follow(currentIndex());
    } else if (toEnd || event->key() == Qt::Key_Home) {
        // In a table of whole rows, Home and End mean the first and the last row.
        QKeyEvent withControl(event->type(), event->key(), event->modifiers() | Qt::ControlModifier);
        event->modifiers().testFlag(Qt::ShiftModifier)
            ? QTableView::keyPressEvent(&withControl)
            : setCurrentIndex(m_model.index(toEnd ? m_model.rowCount() - 1 : 0, 0));
    } else if (event->text().isEmpty() || !event->text().front().isLetterOrNumber() ||
               event->modifiers().testFlag(Qt::ControlModifier)) {
        // Typing ahead would read every row.
        QTableView::keyPressEvent(event);
    }
}

void TableView::selectionChanged(const QItemSelection& /*selected*/, const QItemSelection& /*deselected*/) {
    viewport()->update();
    if (!m_place) {
        Q_EMIT selectionAltered();
    }
}

void TableView::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    if (!m_place) {
        QTableView::currentChanged(current, previous);
        viewport()->update();
        Q_EMIT selectionAltered();
    }
}

std::vector<RowShift::Range> TableView::selectedRanges() const {
    std::vector<RowShift::Range> ranges;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        if (range.left() == 0) {
            ranges.push_back({range.top(), range.height()});
        }
    }
    return ranges;
}

void TableView::restorePlace(const RowShift& shift) {
    // Qt takes quadratic time over scattered ranges, which a large selection becomes when it is sorted anew.
    constexpr qsizetype mostRanges = 1000;
    std::vector<RowShift::Range> moved;
    std::int64_t countBefore = 0;
    for (const RowShift::Range& range : m_place->selected) {
        std::ranges::copy(shift.follow(range), std::back_inserter(moved));
        countBefore += range.count;
    }
    if (moved != selectedRanges() || moved != m_place->selected) {
        QItemSelection selection;
        for (const RowShift::Range& range : std::ssize(moved) > mostRanges ? decltype(moved)() : moved) {
            selection.select(m_model.index(range.first, 0),
                             m_model.index(range.first + range.count - 1, m_model.columnCount() - 1));
        }
        selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
    }
    const auto current = m_place->current < 0 ? std::nullopt : shift.nearest(m_place->current);
    selectionModel()->setCurrentIndex(current ? m_model.index(*current, 0) : QModelIndex(),
                                      QItemSelectionModel::NoUpdate);
    // At the very top the view stays there, so that new rows can be seen arriving.
    if (const auto top = m_place->top > 0 ? shift.nearest(m_place->top) : std::nullopt;
        top && *top != verticalScrollBar()->value()) {
        updateGeometries();
        verticalScrollBar()->setValue(*top);
    }
    m_place.reset();
    widenKeyColumn();
    if (selectedCount() != countBefore) {
        Q_EMIT selectionAltered();
    }
}

void TableView::widenKeyColumn() {
    if (m_model.columns().front().showsKey && m_model.rowCount() > 0) {
        const QString widest = QString::number(std::max(m_model.keyAt(0), m_model.keyAt(m_model.rowCount() - 1)));
        const int needed =
            (static_cast<int>(widest.size()) * (fontMetrics().horizontalAdvance(u'0') + 1)) + (2 * cellPadding) + 2;
        setColumnWidth(0, std::max(columnWidth(0), needed));
    }
}

void TableView::follow(const QModelIndex& index) {
    if (const Row* row = index.isValid() ? m_model.rowAt(index.row()) : nullptr) {
        // Following it may refresh the model.
        Q_EMIT linkFollowed(Row(*row), index.column());
    }
}

} // namespace qs
