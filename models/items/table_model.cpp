#include "items/table_model.h"

#include "base/display_zone.h"
#include "base/text.h"
#include "base/words.h"

#include <numeric>

namespace qs {

TableModel::TableModel(std::vector<Column> columns, Clock clock, QObject* parent)
    : QAbstractTableModel(parent), m_columns(std::move(columns)), m_clock(std::move(clock)) {}

const Cell* TableModel::cellAt(const QModelIndex& index) const {
    const Row* row = index.isValid() ? rowAt(index.row()) : nullptr;
    return row && index.column() < std::ssize(row->cells) ? &row->cells[static_cast<std::size_t>(index.column())]
                                                          : nullptr;
}

QString TableModel::textOf(const Cell& cell) const {
    const auto time = static_cast<UnixTime>(cell.number.value_or(0));
    if (cell.style == Cell::Style::TimeOfDay) {
        return toQString(displayedTimeOfDay(time));
    }
    if (cell.style == Cell::Style::Countdown && time > m_clock()) {
        return toQString(cat("in ", words::span(time - m_clock())));
    }
    return cell.style == Cell::Style::Time || cell.style == Cell::Style::Countdown
               ? toQString(words::relative(time, m_clock()))
               : cell.text;
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    const Cell* cell = role == Qt::DisplayRole || role == Qt::ToolTipRole ? cellAt(index) : nullptr;
    if (!cell) {
        return {};
    }
    const QString text = cell->detail.isEmpty() ? textOf(*cell) : textOf(*cell) + u"  "_qs + cell->detail;
    if (role == Qt::DisplayRole) {
        return text;
    }
    if (cell->style == Cell::Style::Time || cell->style == Cell::Style::Countdown ||
        cell->style == Cell::Style::TimeOfDay) {
        return toQString(words::exact(static_cast<UnixTime>(cell->number.value_or(0))));
    }
    constexpr int likelyCut = 24;
    return plainTooltip(!cell->tooltip.isEmpty() || text.size() < likelyCut ? cell->tooltip : text);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const Column& column = m_columns[static_cast<std::size_t>(section)];
    if (role == Qt::TextAlignmentRole) {
        return (column.alignment | Qt::AlignVCenter).toInt();
    }
    return role == Qt::DisplayRole ? column.title : QVariant();
}

void TableModel::replaceKeys(Keys keys, const RowShift& shift, const std::function<void()>& swapContent) {
    const int count = static_cast<int>(keys->size());
    const bool shrinks = count < m_rowCount;
    Q_EMIT rowsAboutToShift();
    if (shrinks) {
        movePersistentIndexes(shift);
        beginRemoveRows({}, count, m_rowCount - 1);
        m_rowCount = count;
        endRemoveRows();
    }
    m_keys = std::move(keys);
    if (swapContent) {
        swapContent();
    }
    announceChangedCells();
    if (count > m_rowCount) {
        beginInsertRows({}, m_rowCount, count - 1);
        m_rowCount = count;
        endInsertRows();
    }
    if (!shrinks) {
        movePersistentIndexes(shift);
    }
    Q_EMIT rowsShifted(shift);
}

/// Among them is the row from which a Shift+click selects.
void TableModel::movePersistentIndexes(const RowShift& shift) {
    const QModelIndexList before = persistentIndexList();
    QModelIndexList after;
    for (const QModelIndex& old : before) {
        after << index(shift.nearest(old.row()).value_or(-1), old.column());
    }
    changePersistentIndexList(before, after);
}

void TableModel::announceChangedCells() {
    if (m_rowCount > 0) {
        Q_EMIT dataChanged(index(0, 0), index(m_rowCount - 1, columnCount() - 1));
    }
}

void SmallTableModel::setRows(std::vector<Row> rows) {
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    const auto isBefore = [&](std::size_t left, std::size_t right) {
        const Cell& one = rows[left].cells.at(static_cast<std::size_t>(m_sortColumn));
        const Cell& other = rows[right].cells.at(static_cast<std::size_t>(m_sortColumn));
        return one.number != other.number ? one.number < other.number
                                          : one.text.compare(other.text, Qt::CaseInsensitive) < 0;
    };
    if (m_sortColumn >= 0) {
        std::ranges::stable_sort(order, [&](std::size_t left, std::size_t right) {
            return m_sortOrder == Qt::AscendingOrder ? isBefore(left, right) : isBefore(right, left);
        });
    }
    auto sortedKeys = std::make_shared<std::vector<RowKey>>(order.size());
    std::ranges::transform(order, sortedKeys->begin(), [&](std::size_t index) { return rows[index].key; });
    replaceKeys(sortedKeys, RowShift(*keys(), *sortedKeys), [&] {
        m_rows = std::move(rows);
        m_order = std::move(order);
    });
}

void SmallTableModel::sort(int column, Qt::SortOrder order) {
    m_sortColumn = column;
    m_sortOrder = order;
    setRows(m_rows);
}

} // namespace qs
