#pragma once

#include "items/background.h"
#include "items/opened_source.h"
#include "views/destination.h"
#include "views/preferences.h"
#include "views/theme.h"

#include <QMainWindow>
#include <QPointer>

namespace qs {

class SourceView;
struct Placeholder;

/// The menus, and the opening and closing of sources.
class MainWindow : public QMainWindow {
public:
    explicit MainWindow(SourceOpener opener);
    ~MainWindow() override;

    /// Whatever the request leaves out is taken from the last time that source was open.
    void openSource(SourceRequest request, std::optional<PageId> page = {});
    /// The sample, when there is none.
    void openLastSource(std::optional<PageId> page = {});

    /// Without asking. A second call kills the running jobs.
    void stopWorkerAndClose();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addFileMenu();
    void addViewMenu();
    void addWorkerMenu();
    void addSourceAction(QMenu* menu, const QString& text, const QKeySequence& keys,
                         const std::function<void(SourceView&)>& act);
    void browse();
    void browseForProject();
    void editSettings();
    void load(const SourceRequest& request, PageId page);
    void display(OpenedSource opened, PageId page);
    void displayFailure(const Error& error);
    void displayStart(const Placeholder& placeholder);
    /// Runs `then` once the worker has stopped, asking first if it is running.
    void afterWorkerStops(const QString& confirmText, const std::function<void()>& then);

    void stopWorkerThen(const std::function<void()>& then);

    SourceOpener m_opener;
    Preferences m_preferences;
    Theme m_theme;
    QPointer<SourceView> m_view;
    /// The one last asked for, which may have failed to open.
    SourceRequest m_request;
    QList<QAction*> m_sourceActions;
    QMetaObject::Connection m_afterStop;
    Background m_background;
    Ticket m_opening;
};

} // namespace qs
