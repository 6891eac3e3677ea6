#include "views/source_view.h"

#include "actions/dispatch.h"
#include "base/text.h"
#include "project/trouble.h"
#include "views/dialogs/dispatch_dialog.h"
#include "views/pages/batches_page.h"
#include "views/pages/history_page.h"
#include "views/pages/horizon_page.h"
#include "views/pages/jobs_page.h"
#include "views/pages/locks_page.h"
#include "views/pages/overview_page.h"
#include "views/pages/problems_page.h"
#include "views/pages/queues_page.h"
#include "views/pages/worker_page.h"
#include "views/sidebar.h"
#include "views/top_bar.h"
#include "views/widgets/banner.h"

#include <QAction>
#include <QStackedWidget>

namespace qs {

SourceView::SourceView(OpenedSource opened, PageId firstPage)
    : m_session(std::move(opened)),
      m_worker(m_session),
      m_banner(new Banner(u"banner"_qs)),
      m_troubleBanner(new Banner(u"troubleBanner"_qs)),
      m_queryBanner(new Banner(u"queryBanner"_qs)),
      m_actions(m_session, *m_banner),
      m_topBar(new TopBar(m_session, m_worker)),
      m_pages(new QStackedWidget) {
    // Only the temporary sample comes alive by itself.
    const bool demonstration = m_session.opened().temporaryFiles != nullptr;
    m_session.setTraffic(demonstration);
    m_sidebar = new Sidebar(m_session);
    auto* notices = new Banner(u"notices"_qs);
    // Reports come and go at the bottom, where they do not move the rows under the pointer.
    auto* column =
        makeLayout<QVBoxLayout>(nullptr, {}, 0, {m_topBar, notices, m_troubleBanner, m_queryBanner, m_pages, m_banner});
    column->setStretchFactor(m_pages, 1);
    makeLayout<QHBoxLayout>(this, {}, 0, {m_sidebar})->addLayout(column, 1);

    connect(m_sidebar, &Sidebar::pageChosen, this, &SourceView::showPage);
    connect(m_sidebar, &Sidebar::connectionChosen, this, &SourceView::connectionChosen);
    connect(m_sidebar, &Sidebar::linkFollowed, this, &SourceView::follow);
    connect(m_topBar, &TopBar::searchRequested, this, &SourceView::search);
    connect(m_topBar, &TopBar::dispatchRequested, this, &SourceView::openDispatchDialog);
    connect(&m_session, &Session::updated, this, &SourceView::showTrouble);
    connect(&m_alerts, &SourceAlerts::linkFollowed, this, &SourceView::follow);
    connect(&m_worker, &WorkerControl::failed, m_banner, &Banner::sayError);
    const auto refusal = [this] { return toQString(troubleWith([this] { m_session.requireUnlocked(); })); };
    connect(&m_session, &Session::lockChanged, m_banner, [this, refusal, before = refusal()]() mutable {
        // Any other message stays, for it may offer Cancel or Undo.
        if (std::exchange(before, refusal()) == m_banner->text() && !m_session.isLocked()) {
            m_banner->hide();
        }
    });
    if (const std::vector<std::string>& said = m_session.opened().source.notices; !said.empty()) {
        notices->say(Tone::Warning, join(said, "\n"));
    }
    showPage(firstPage);
    // That page gives the worker its stored settings. Making it later lets the first one appear sooner.
    QTimer::singleShot(0, this, [this, demonstration] {
        page(PageId::Worker);
        if (demonstration) {
            m_worker.start();
        }
    });
}

SourceView::~SourceView() {
    // They refer to the session, which would otherwise go first.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void SourceView::showPage(PageId id) {
    m_currentPage = id;
    m_pages->setCurrentWidget(&page(id));
    m_sidebar->markPage(id);
    m_topBar->showPage(QLatin1String(infoOf(id).title), page(id));
    m_queryBanner->hide();
    page(id).setFocus();
}

void SourceView::openDispatchDialog() {
    const auto report = [this](const std::vector<Dispatched>& receipts) {
        const bool dropped = std::ranges::count(receipts, Dispatched::Result::Dropped, &Dispatched::result) > 0;
        m_banner->say(dropped ? Tone::Warning : Tone::Good, summarize(receipts));
        m_session.refresh();
    };
    (new DispatchDialog(this, m_session, m_worker.setup(), report))->open();
}

Page& SourceView::page(PageId id) {
    Page*& made = m_madePages[id];
    if (!made) {
        made = makePage(id);
        made->setObjectName(toQString(cat(infoOf(id).name, "Page")));
        m_pages->addWidget(made);
        connect(made, &Page::linkFollowed, this, &SourceView::follow);
    }
    return *made;
}

Page* SourceView::makePage(PageId id) {
    switch (id) {
    case PageId::Jobs:
        return new JobsPage(m_session, JobKind::Waiting, m_actions);
    case PageId::Failed:
        return new JobsPage(m_session, JobKind::Failed, m_actions);
    case PageId::Batches:
        return new BatchesPage(m_session, m_actions);
    case PageId::Locks:
        return new LocksPage(m_session, m_actions);
    case PageId::Problems:
        return new ProblemsPage(m_session, m_actions);
    case PageId::Worker:
        return new WorkerPage(m_session, m_worker);
    case PageId::History:
        return new HistoryPage(m_session, m_actions);
    case PageId::Queues:
        return new QueuesPage(m_session, *m_banner);
    case PageId::Horizon:
        return new HorizonPage(m_session);
    default:
        return new OverviewPage(m_session, m_samples);
    }
}

void SourceView::follow(const Destination& destination) {
    page(destination.page).arrive(destination);
    showPage(destination.page);
}

void SourceView::search(const std::string& query) {
    const bool leadsToJobs = page(currentPage()).searchHint().isEmpty();
    if (leadsToJobs && query.empty()) {
        return;
    }
    try {
        if (leadsToJobs) {
            QWidget* typingIn = focusWidget();
            follow({.page = PageId::Jobs, .query = query});
            typingIn->setFocus();
        } else {
            page(currentPage()).search(query);
        }
        m_queryBanner->hide();
    } catch (const Error& error) {
        m_queryBanner->say(Tone::Warning, error.withAdvice());
    }
}

void SourceView::showTrouble() {
    if (const auto& trouble = m_session.trouble()) {
        m_troubleBanner->say(Tone::Bad,
                             cat(trouble->withAdvice(), " What is shown is stale; Queuescope keeps trying."));
    } else {
        m_troubleBanner->hide();
    }
}

} // namespace qs
