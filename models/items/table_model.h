#pragma once

#include "items/row_shift.h"

#include <QAbstractTableModel>

#include <memory>

namespace qs {

struct Column {
    QString title;
    /// In average characters; 0 shares the room that is left.
    int width = 0;
    Qt::Alignment alignment = Qt::AlignLeft;
    /// It shows the row's key, and widens to fit that.
    bool showsKey = false;
};

/// A live table whose rows are known by key. A refresh changes it in place and tells where each row went, so that a
/// view can keep its selection and its scroll position at any size.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using Keys = std::shared_ptr<const std::vector<RowKey>>;

    TableModel(std::vector<Column> columns, Clock clock, QObject* parent);

    const std::vector<Column>& columns() const { return m_columns; }
    const Keys& keys() const { return m_keys; }
    RowKey keyAt(int row) const { return m_keys->at(static_cast<std::size_t>(row)); }
    /// Null while the row is being loaded.
    virtual const Row* rowAt(int row) const = 0;
    const Cell* cellAt(const QModelIndex& index) const;
    QString textOf(const Cell& cell) const;

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_rowCount; }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

Q_SIGNALS:
    void rowsAboutToShift();
    void rowsShifted(const qs::RowShift& shift);

protected:
    /// `swapContent` runs at the moment the keys change.
    void replaceKeys(Keys keys, const RowShift& shift, const std::function<void()>& swapContent = {});
    void announceChangedCells();

private:
    void movePersistentIndexes(const RowShift& shift);

    std::vector<Column> m_columns;
    Clock m_clock;
    Keys m_keys = std::make_shared<std::vector<RowKey>>();
    int m_rowCount = 0;
};

/// A table small enough to hold whole.
class SmallTableModel : public TableModel {
public:
    using TableModel::TableModel;

    void setRows(std::vector<Row> rows);
    const Row* rowAt(int row) const override { return &m_rows.at(m_order.at(static_cast<std::size_t>(row))); }
    /// Column -1 keeps the order in which the rows were given.
    void sort(int column, Qt::SortOrder order) override;

private:
    std::vector<Row> m_rows;
    std::vector<std::size_t> m_order;
    int m_sortColumn = -1;
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace qs
