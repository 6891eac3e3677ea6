#pragma once

#include "items/table_model.h"
#include "views/widgets/placeholder.h"

#include <QTableView>

namespace qs {

/// Shows a TableModel. The selection stays on its rows, and the view on its place, while the model refreshes.
class TableView : public QTableView {
    Q_OBJECT

public:
    TableView(const QString& objectName, TableModel& model);

    void enableSorting(int column, Qt::SortOrder order = Qt::AscendingOrder);
    /// Rows are not selected; a click or Enter follows them.
    void makeRowsLinks();
    void useTwoLineRows();
    void setRuled(bool ruled) { m_ruled = ruled; }
    /// Drawn while there are no rows.
    void setPlaceholder(const Placeholder& placeholder);
    const Placeholder& placeholder() const { return m_placeholder; }

    std::int64_t selectedCount() const;
    std::vector<RowKey> selectedKeys() const;
    /// The row that the user is on, if it is selected.
    std::optional<int> focusedRow() const;
    /// Of a table whose rows have items. They last until the next refresh.
    template <typename Item>
    const Item* focusedItem() const {
        const auto row = focusedRow();
        return row ? std::any_cast<Item>(&m_model.rowAt(*row)->item) : nullptr;
    }
    template <typename Item>
    std::vector<const Item*> selectedItems() const {
        std::vector<const Item*> items;
        for (const QModelIndex& index : selectionModel()->selectedRows()) {
            items.push_back(std::any_cast<Item>(&m_model.rowAt(index.row())->item));
        }
        return items;
    }

Q_SIGNALS:
    /// By the user, or because selected rows have gone.
    void selectionAltered();
    /// Enter, or a double click; in a table of links, a single one.
    void linkFollowed(const qs::Row& row, int column);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    class Delegate;

    struct Place {
        std::vector<RowShift::Range> selected;
        int current = -1;
        int top = 0;
    };

    std::vector<RowShift::Range> selectedRanges() const;
    void restorePlace(const RowShift& shift);
    void widenKeyColumn();
    void follow(const QModelIndex& index);

    TableModel& m_model;
    Placeholder m_placeholder;
    /// Set while the rows are shifting.
    std::optional<Place> m_place;
    int m_hoveredRow = -1;
    bool m_ruled = true;
    bool m_links = false;
};

} // namespace qs
