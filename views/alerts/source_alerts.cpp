#include "views/alerts/source_alerts.h"

#include "base/text.h"
#include "base/words.h"
#include "items/cell.h"
#include "views/alerts/alert_options.h"

#include <QPointer>

namespace qs {
namespace {

Destination destinationOf(const Notice& notice) {
    const Alert& alert = notice.lead;
    const auto only = [&](std::string_view key) { return notice.alerts == 1 ? Filter::term(key, alert.subject) : ""; };
    switch (alert.kind) {
    case AlertKind::Cause:
        return {.page = PageId::Failed, .query = only("cause")};
    case AlertKind::Wait:
        return Destination::jobsIn(alert.subject, {});
    case AlertKind::Batch:
        return {.page = PageId::Batches, .query = only("batch"), .selectFirst = notice.alerts == 1};
    case AlertKind::Problem:
        break;
    }
    return {.page = PageId::Problems};
}

} // namespace

SourceAlerts::SourceAlerts(Session& session) : m_session(session) {
    if (session.opened().isLive()) {
        m_watch = new AlertWatch(session, storedAlertOptions(session.opened().request.location));
        m_watch->setParent(this);
        connect(m_watch, &AlertWatch::noticed, this, &SourceAlerts::announce);
    }
    connect(&session, &Session::updated, this, &SourceAlerts::changed);
    connect(&m_notifier, &Notifier::clicked, this, [this] {
        acknowledge();
        Q_EMIT wanted();
        Q_EMIT linkFollowed(m_lastDestination);
    });
    connect(&m_notifier, &Notifier::dismissed, this, &SourceAlerts::acknowledge);
    connect(&m_notifier, &Notifier::failed, this, &SourceAlerts::unheard);
}

QString SourceAlerts::summary() const {
    std::string state = m_session.trouble() ? "cannot be read" : "opening";
    if (m_unseen) {
        state = m_unseen->title;
    } else if (const auto& snapshot = m_session.snapshot(); snapshot && !m_session.trouble()) {
        const auto& diagnosis = m_session.diagnostician().latest();
        const std::int64_t problems = diagnosis ? std::ssize(diagnosis->problems) : 0;
        state = cat(words::count(snapshot->total.waiting(), "job"), ", ", words::number(snapshot->total.failed),
                    " failed", problems > 0 ? ", " + words::count(problems, "problem") : "");
    }
    return displayText(cat(shortened(m_session.opened().source.name, 60), ": ", state));
}

bool SourceAlerts::needsAttention() const {
    const auto& diagnosis = m_session.diagnostician().latest();
    return m_watch && (m_unseen || (diagnosis && diagnosis->hasError()) || m_session.trouble());
}

void SourceAlerts::open() {
    if (m_unseen) {
        Q_EMIT linkFollowed(m_lastDestination);
    }
    acknowledge();
    Q_EMIT wanted();
}

void SourceAlerts::acknowledge() {
    if (m_unseen) {
        m_unseen.reset();
        m_watch->acknowledge();
        Q_EMIT changed();
    }
}

void SourceAlerts::editOptions(QWidget* parent) {
    editAlertOptions(parent, m_session.opened(), [watch = QPointer(m_watch)](const AlertOptions& options) {
        if (watch) {
            watch->setOptions(options);
        }
    });
}

void SourceAlerts::announce(const Notice& notice) {
    m_unseen = notice;
    m_lastDestination = destinationOf(notice);
    m_notifier.show(summary(), toQString(notice.body), notice.replaces);
    Q_EMIT changed();
}

} // namespace qs
