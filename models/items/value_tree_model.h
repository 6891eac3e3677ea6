#pragma once

#include "php/value.h"

#include <QAbstractItemModel>

#include <memory>

namespace qs {

/// A PHP value as a tree of name, value and type. Nodes are made as they are opened.
class ValueTreeModel : public QAbstractItemModel {
public:
    /// True for Laravel's own queue properties, which are drawn muted.
    static constexpr int plumbingRole = Qt::UserRole;
    /// The whole of a value, for copying.
    static constexpr int fullTextRole = Qt::UserRole + 1;
    /// "protected", "private" or nothing.
    static constexpr int visibilityRole = Qt::UserRole + 2;
    /// The value's php::Type.
    static constexpr int typeRole = Qt::UserRole + 3;
    /// True when its one line says it all, as for a date or a model.
    static constexpr int leafRole = Qt::UserRole + 4;

    explicit ValueTreeModel(QObject* parent);
    ~ValueTreeModel() override;

    /// Shows the entries of `value`, or nothing when it is null.
    void setValue(std::shared_ptr<const php::Value> value);

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& /*parent*/ = {}) const override { return 2; }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Node;

    Node* nodeAt(const QModelIndex& index) const;

    std::shared_ptr<const php::Value> m_value;
    std::unique_ptr<php::References> m_references;
    std::unique_ptr<Node> m_root;
};

} // namespace qs
