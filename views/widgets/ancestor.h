#pragma once

#include <QWidget>

namespace qs {

/// The nearest widget of that class around this one; null when there is none.
template <typename Widget>
Widget* ancestorOf(const QWidget* widget) {
    QWidget* outer = widget->parentWidget();
    while (outer && !dynamic_cast<Widget*>(outer)) {
        outer = outer->parentWidget();
    }
    return dynamic_cast<Widget*>(outer);
}

} // namespace qs
