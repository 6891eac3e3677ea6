#pragma once

#include "items/background.h"
#include "items/opened_source.h"
#include "views/destination.h"
#include "views/preferences.h"
#include "views/worker_stopper.h"

#include <QPointer>
#include <QTimer>

namespace qs {

class Banner;
class SourceTabs;
class WelcomePage;

/// Takes a source from the user's choice to an open tab, and closes it again.
class SourceLauncher : public QObject {
public:
    SourceLauncher(QWidget& window, SourceOpener opener);

    /// For the window to take as its content.
    SourceTabs& tabs() const { return *m_tabs; }
    WorkerStopper& stopper() { return m_stopper; }

    /// Whatever the request leaves out is taken from the last time that source was open. No location is the sample.
    void open(SourceRequest request, PageId page = PageId::Overview);
    void close(SourceView* view);
    void browseForFile();
    void browseForProject();
    /// An empty request for a new one. A saved connection is opened afterwards only if it was `wanted` open.
    void editConnection(const SourceRequest& request, bool wanted = false);
    /// Of the current source.
    void editSettings();

private:
    /// In the place of its tab, if it has one.
    void load(SourceRequest request, PageId page);
    void display(OpenedSource opened, PageId page);
    void displayFailure(const Error& error, const SourceRequest& request, PageId page);
    void endWaiting();
    void removeSaved(const SourceRequest& connection);

    QWidget& m_window;
    SourceOpener m_opener;
    Preferences m_preferences;
    WelcomePage* m_welcome;
    Banner* m_progress;
    Banner* m_failure;
    SourceTabs* m_tabs;
    WorkerStopper m_stopper;
    QString m_awaited;
    QTimer m_slow;
    Background m_background;
    Ticket m_opening;
    Ticket m_removing;
};

} // namespace qs
