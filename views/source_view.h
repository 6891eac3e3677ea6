#pragma once

#include "items/sample_recorder.h"
#include "items/worker_control.h"
#include "views/action_runner.h"
#include "views/alerts/source_alerts.h"
#include "views/destination.h"

#include <QWidget>

class QStackedWidget;

namespace qs {

class Page;
class Sidebar;
class TopBar;

/// All of the window that belongs to one open source.
class SourceView : public QWidget {
    Q_OBJECT

public:
    SourceView(OpenedSource opened, PageId firstPage);
    ~SourceView() override;

    Session& session() { return m_session; }
    WorkerControl& worker() { return m_worker; }
    SourceAlerts& alerts() { return m_alerts; }
    TopBar& topBar() { return *m_topBar; }
    Banner& banner() { return *m_banner; }

    ActionRunner& actionRunner() { return m_actions; }
    PageId currentPage() const { return m_currentPage; }
    void showPage(PageId id);
    void openDispatchDialog();

Q_SIGNALS:
    void connectionChosen(const std::string& name);

private:
    /// Made when it is first asked for.
    Page& page(PageId id);
    Page* makePage(PageId id);
    void follow(const Destination& destination);
    void search(const std::string& query);
    void showTrouble();

    Session m_session;
    WorkerControl m_worker;
    SampleRecorder m_samples{m_session};
    SourceAlerts m_alerts{m_session};
    Banner* m_banner;
    Banner* m_troubleBanner;
    Banner* m_queryBanner;
    ActionRunner m_actions;
    Sidebar* m_sidebar = nullptr;
    TopBar* m_topBar;
    QStackedWidget* m_pages;
    std::map<PageId, Page*> m_madePages;
    PageId m_currentPage = PageId::Overview;
};

} // namespace qs
