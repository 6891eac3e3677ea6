#pragma once

#include "views/alerts/source_alerts.h"

#include <QMenu>
#include <QSystemTrayIcon>

namespace qs {

/// The icon in the desktop's panel: a line for each open source, and a dot while one needs attention.
class Tray : public QSystemTrayIcon {
public:
    /// Quit closes the window, which asks first if a worker is running.
    explicit Tray(QWidget& window);

    /// Until it is destroyed.
    void add(SourceAlerts& alerts);
    /// For the window's menu: whether there is an icon, which is remembered.
    QAction* switchAction() { return &m_switch; }
    void raiseWindow();

private:
    struct Entry {
        SourceAlerts* alerts;
        QAction* action;
    };

    void showIfWanted();
    void refresh();

    QWidget& m_window;
    QAction m_switch{u"Tra&y icon"_qs};
    QMenu m_menu;
    QAction* m_separator;
    std::vector<Entry> m_entries;
    bool m_hasDot = false;
};

} // namespace qs
