#pragma once

#include "views/preferences.h"

#include <QSplitter>

namespace qs {

/// Its position outlasts the program.
class RememberedSplitter : public QSplitter {
public:
    /// `shares` give the first layout, in proportion.
    RememberedSplitter(const QString& name, Qt::Orientation orientation, std::initializer_list<QWidget*> panes,
                       const QList<int>& shares)
        : QSplitter(orientation) {
        for (QWidget* pane : panes) {
            addWidget(pane);
        }
        setHandleWidth(1);
        setChildrenCollapsible(false);
        setSizes(shares);
        const QString key = u"layout/"_qs + name;
        restoreState(m_preferences.value(key).toByteArray());
        connect(this, &QSplitter::splitterMoved, this, [this, key] { m_preferences.setValue(key, saveState()); });
    }

private:
    Preferences m_preferences;
};

} // namespace qs
