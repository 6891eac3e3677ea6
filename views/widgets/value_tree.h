#pragma once

#include "items/value_tree_model.h"
#include "views/widgets/placeholder.h"

#include <QTreeView>

namespace qs {

class ValueTree : public QTreeView {
public:
    explicit ValueTree(const QString& objectName);

    /// The placeholder shows when the value has no entries.
    void setValue(std::shared_ptr<const php::Value> value, const Placeholder& placeholder);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    ValueTreeModel* m_model;
    Placeholder m_placeholder;
};

} // namespace qs
