#pragma once

#include <QObject>

namespace qs {

/// One place among the desktop's notifications, by the freedesktop.org protocol. It never waits for the desktop.
class Notifier : public QObject {
    Q_OBJECT

public:
    explicit Notifier(QObject* parent = nullptr);

    /// Both are shown as plain text.
    void show(const QString& title, const QString& body, bool replacesLast);

Q_SIGNALS:
    void clicked();
    void dismissed();
    /// The desktop has no notifications.
    void failed();

private Q_SLOTS:
    void actionInvoked(uint id);
    void notificationClosed(uint id, uint reason);

private:
    uint m_lastId = 0;
};

} // namespace qs
