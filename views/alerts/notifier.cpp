#include "views/alerts/notifier.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>

namespace qs {
namespace {

constexpr QLatin1String notificationService("org.freedesktop.Notifications");
constexpr QLatin1String notificationPath("/org/freedesktop/Notifications");

template <typename Answer>
void askNotificationService(Notifier* asker, const QString& method, const QVariantList& arguments,
                            const std::function<void(const Answer&)>& answered) {
    QDBusMessage message =
        QDBusMessage::createMethodCall(notificationService, notificationPath, notificationService, method);
    message.setArguments(arguments);
    if (!QDBusConnection::sessionBus().isConnected()) {
        Q_EMIT asker->failed();
        return;
    }
    auto* call = new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(message), asker);
    QObject::connect(call, &QDBusPendingCallWatcher::finished, asker, [=] {
        call->deleteLater();
        const QDBusPendingReply<Answer> reply = *call;
        reply.isValid() ? answered(reply.value()) : Q_EMIT asker->failed();
    });
}

} // namespace

Notifier::Notifier(QObject* parent) : QObject(parent) {
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, notificationPath, notificationService, u"ActionInvoked"_qs, this, SLOT(actionInvoked(uint)));
    bus.connect({}, notificationPath, notificationService, u"NotificationClosed"_qs, this,
                SLOT(notificationClosed(uint, uint)));
}

void Notifier::show(const QString& title, const QString& body, bool replacesLast) {
    askNotificationService<QStringList>(this, u"GetCapabilities"_qs, {}, [=, this](const QStringList& abilities) {
        constexpr int usualTimeout = -1;
        const QString text = abilities.contains(u"body-markup") ? body.toHtmlEscaped() : body;
        const QStringList actions =
            abilities.contains(u"actions") ? QStringList{u"default"_qs, u"Show"_qs} : QStringList();
        const QVariantMap hints{{u"desktop-entry"_qs, u"queuescope"_qs}};
        askNotificationService<uint>(this, u"Notify"_qs,
                                     {u"Queuescope"_qs, replacesLast ? m_lastId : 0U, u"queuescope"_qs, title, text,
                                      actions, hints, usualTimeout},
                                     [this](uint id) { m_lastId = id; });
    });
}

void Notifier::actionInvoked(uint id) {
    if (id == m_lastId) {
        Q_EMIT clicked();
    }
}

void Notifier::notificationClosed(uint id, uint reason) {
    constexpr uint byTheUser = 2;
    if (id == m_lastId && reason == byTheUser) {
        Q_EMIT dismissed();
    }
}

} // namespace qs
