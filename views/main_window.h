#pragma once

#include "views/source_launcher.h"
#include "views/theme.h"

#include <QMainWindow>

namespace qs {

/// The menus around the open sources.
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
    void changeEvent(QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    SourceTabs& tabs() const { return m_launcher.tabs(); }
    void addFileMenu();
    void addViewMenu();
    void addWorkerMenu();
    void addAlerts(QMenu* menu);
    /// A submenu of choices, one of which is kept under `key`. The first is the default.
    void addChoices(QMenu* parent, const QString& title, const QString& key, const QStringList& names,
                    const std::function<void()>& apply);
    /// It is enabled while a source is shown, and `offered` says so.
    void addSourceAction(QMenu* menu, const QString& text, const QKeySequence& keys,
                         const std::function<void(SourceView&)>& act,
                         const std::function<bool(const Source&)>& offered = {});
    void followCurrentSource();
    void applyTimeZone();
    void openPalette();

    Preferences m_preferences;
    Theme m_theme;
    SourceLauncher m_launcher;
};

} // namespace qs
