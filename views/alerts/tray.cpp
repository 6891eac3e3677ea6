#include "views/alerts/tray.h"

#include "views/preferences.h"

#include <QPainter>
#include <QSvgRenderer>

#include <algorithm>

namespace qs {
namespace {

QIcon trayIcon(bool withDot) {
    QPixmap picture(64, 64);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    QSvgRenderer(u":/icons/queuescope.svg"_qs).render(&painter);
    if (withDot) {
        // Not the theme's red: the panel has colours of its own.
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(Qt::white, 4));
        painter.setBrush(QColor(0xef4444));
        painter.drawEllipse(QPoint(48, 16), 14, 14);
    }
    painter.end();
    return picture;
}

} // namespace

Tray::Tray(QWidget& window) : QSystemTrayIcon(&window), m_window(window), m_separator(m_menu.addSeparator()) {
    m_menu.addAction(u"&Show the window"_qs, this, &Tray::raiseWindow);
    m_menu.addAction(u"&Quit"_qs, this, [this] {
        raiseWindow();
        m_window.close();
    });
    setContextMenu(&m_menu);
    setIcon(trayIcon(false));
    connect(this, &Tray::activated, this, [this](ActivationReason reason) {
        if (reason == Trigger) {
            raiseWindow();
        }
    });
    m_switch.setCheckable(true);
    m_switch.setChecked(Preferences().value("trayIcon", true).toBool());
    connect(&m_switch, &QAction::toggled, this, [this](bool shown) {
        Preferences().setValue("trayIcon", shown);
        showIfWanted();
    });
    showIfWanted();
}

void Tray::showIfWanted() {
    setVisible(m_switch.isChecked() && isSystemTrayAvailable());
}

void Tray::add(SourceAlerts& alerts) {
    auto* action = new QAction(&alerts);
    m_menu.insertAction(m_separator, action);
    m_entries.push_back({&alerts, action});
    connect(action, &QAction::triggered, &alerts, &SourceAlerts::open);
    connect(&alerts, &SourceAlerts::changed, this, &Tray::refresh);
    connect(&alerts, &QObject::destroyed, this, [this, action] {
        std::erase_if(m_entries, [&](const Entry& entry) { return entry.action == action; });
        refresh();
    });
    refresh();
    // At login the panel may have come after the window.
    showIfWanted();
}

void Tray::raiseWindow() {
    m_window.setWindowState(m_window.windowState() & ~Qt::WindowMinimized);
    m_window.raise();
    m_window.activateWindow();
}

void Tray::refresh() {
    QStringList lines{u"Queuescope"_qs};
    for (const Entry& entry : m_entries) {
        QString line = entry.alerts->summary();
        entry.action->setText(QString(line).replace(u'&', u"&&"_qs));
        // Some panels read a tooltip as markup and others do not, so escaping it would be wrong in one of them.
        lines << line.replace(u'<', u'‹').replace(u'>', u'›');
    }
    if (const QString text = lines.join(u'\n'); text != toolTip()) {
        setToolTip(text);
    }
    const bool dot = std::ranges::any_of(m_entries, &SourceAlerts::needsAttention, &Entry::alerts);
    if (std::exchange(m_hasDot, dot) != dot) {
        setIcon(trayIcon(dot));
    }
}

} // namespace qs
