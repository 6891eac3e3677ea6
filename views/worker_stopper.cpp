#include "views/worker_stopper.h"

#include "base/text.h"
#include "views/connect/source_look.h"
#include "views/dialogs/dialog.h"
#include "views/source_view.h"

#include <QPointer>

namespace qs {
namespace {

/// A view may be closed or replaced while a step waits.
class LivingViews {
public:
    explicit LivingViews(const WorkerStopper::Views& views) : m_views(views.begin(), views.end()) {}

    WorkerStopper::Views get() const {
        WorkerStopper::Views living(m_views.begin(), m_views.end());
        std::erase(living, nullptr);
        return living;
    }

private:
    std::vector<QPointer<SourceView>> m_views;
};

} // namespace

bool WorkerStopper::areStopped(const Views& views) {
    return std::ranges::all_of(views, [](SourceView* view) { return view->worker().isStopped(); });
}

void WorkerStopper::askThen(const Views& views, const QString& confirmText, const std::function<void()>& then) {
    std::vector<std::string> running;
    bool stopping = false;
    for (SourceView* view : views) {
        if (!view->worker().isStopped()) {
            running.push_back(titleOfSource(view->session().opened().request).toStdString());
            stopping = stopping || view->worker().status().state == WorkerState::Stopping;
        }
    }
    if (running.empty()) {
        then();
        return;
    }
    askFirst(&m_window, stopping ? "Kill the running jobs?" : "The worker is running",
             {cat("On ", join(running, ", "), '.'),
              stopping ? "Each spends an attempt, and fails if that was its last."
                       : "It takes no more jobs, and stops once those that are running have finished."},
             stopping ? u"Force stop"_qs : confirmText, stopping ? ButtonRole::Danger : ButtonRole::Primary,
             [this, living = LivingViews(views), then] { stopThen(living.get(), then); });
}

void WorkerStopper::stopThen(const Views& views, const std::function<void()>& then) {
    m_waiting = std::make_unique<QObject>();
    const auto goOnIfStopped = [this, living = LivingViews(views), then] {
        if (m_waiting && areStopped(living.get())) {
            m_waiting.release()->deleteLater();
            then();
        }
    };
    for (SourceView* view : views) {
        QObject::connect(&view->worker(), &WorkerControl::changed, m_waiting.get(), goOnIfStopped,
                         Qt::QueuedConnection);
        view->worker().stop();
    }
    QMetaObject::invokeMethod(m_waiting.get(), goOnIfStopped, Qt::QueuedConnection);
}

} // namespace qs
