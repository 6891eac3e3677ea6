#pragma once

#include "items/alert_watch.h"
#include "views/alerts/notifier.h"
#include "views/destination.h"

namespace qs {

/// Tells the desktop of what happens in one source.
class SourceAlerts : public QObject {
    Q_OBJECT

public:
    explicit SourceAlerts(Session& session);

    /// For the tray: one line of plain text.
    QString summary() const;
    /// There is a notice that nobody has looked at, an error among the problems, or no answer from the source.
    bool needsAttention() const;
    /// Asks for the source to be shown, at what an unseen notice is about.
    void open();
    /// The user is looking at the source.
    void acknowledge();
    void editOptions(QWidget* parent);

Q_SIGNALS:
    void changed();
    /// The user wants to see this source.
    void wanted();
    void linkFollowed(const qs::Destination& destination);
    /// A notice could not be shown.
    void unheard();

private:
    void announce(const Notice& notice);

    Session& m_session;
    AlertWatch* m_watch = nullptr;
    Notifier m_notifier;
    std::optional<Notice> m_unseen;
    Destination m_lastDestination;
};

} // namespace qs
