#include "views/main_window.h"

#include "base/text.h"
#include "project/location.h"
#include "views/dialogs/dialog.h"
#include "views/dialogs/source_dialog.h"
#include "views/inspect/editor.h"
#include "views/inspect/paste_window.h"
#include "views/source_view.h"
#include "views/top_bar.h"
#include "views/widgets/banner.h"
#include "views/widgets/file_field.h"
#include "views/widgets/placeholder.h"

#include <QActionGroup>
#include <QCloseEvent>
#include <QCoreApplication>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>

namespace qs {
namespace {

constexpr std::array themeNames{"System", "Light", "Dark"};

ThemeMode storedTheme(const Preferences& preferences) {
    const auto* found = std::ranges::find_if(
        themeNames, [&](const char* name) { return preferences.value("theme").toString() == QLatin1String(name); });
    return found == themeNames.end() ? ThemeMode::System : static_cast<ThemeMode>(found - themeNames.begin());
}

QString droppedFile(const QMimeData& data) {
    return data.urls().size() == 1 ? data.urls().front().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(SourceOpener opener) : m_opener(std::move(opener)), m_theme(storedTheme(m_preferences)) {
    setWindowTitle(u"Queuescope"_qs);
    setWindowIcon(QIcon(u":/icons/queuescope.svg"_qs));
    setAcceptDrops(true);
    if (!restoreGeometry(m_preferences.value("layout/window").toByteArray())) {
        resize(QSize(1320, 820).boundedTo(screen()->availableSize()));
    }
    addFileMenu();
    addSourceAction(menuBar()->addMenu(u"&Edit"_qs), u"&Undo…"_qs, Qt::CTRL | Qt::Key_Z,
                    [](SourceView& view) { view.actionRunner().undo(); });
    addViewMenu();
    addWorkerMenu();
}

MainWindow::~MainWindow() {
    delete m_view;
}

void MainWindow::openSource(SourceRequest request, std::optional<PageId> page) {
    const bool phpWasNamed = !request.phpCommand.empty();
    const SourceRequest earlier = m_preferences.recall(request.location);
    for (const auto field : {&SourceRequest::envFile, &SourceRequest::connection, &SourceRequest::laravelVersion,
                             &SourceRequest::phpCommand, &SourceRequest::databaseHost}) {
        request.*field = (request.*field).empty() ? earlier.*field : request.*field;
    }
    for (const auto field : {&SourceRequest::cachePrefix, &SourceRequest::tablePrefix}) {
        request.*field = request.*field ? request.*field : earlier.*field;
    }
    const auto go = [this, first = page.value_or(PageId::Overview)](const SourceRequest& allowed) {
        load(allowed, first);
    };
    if (request.usePhp && !phpWasNamed && isProjectFolder(request.location) &&
        !m_preferences.hasDecidedOnPhp(request.location)) {
        if (!m_view) {
            displayStart(
                {u"folder"_qs, u"Open a queue"_qs, u"A Laravel project, an SQLite file, or a database server."_qs});
        }
        // Once the window is on screen, so that the question can sit on it.
        QTimer::singleShot(0, this, [=, this] { askAboutPhp(this, request, go); });
        return;
    }
    request.usePhp = request.usePhp && (phpWasNamed || earlier.usePhp);
    go(request);
}

void MainWindow::openLastSource(std::optional<PageId> page) {
    const std::string location = m_preferences.lastLocation();
    const auto lastPage =
        location.empty() ? std::nullopt : pageNamed(m_preferences.value("layout/page").toString().toStdString());
    openSource({.location = location}, page ? page : lastPage);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (m_view && !m_view->worker().isStopped()) {
        event->ignore();
        afterWorkerStops(u"Stop and quit"_qs, [this] { close(); });
        return;
    }
    m_preferences.setValue("layout/window", saveGeometry());
    if (m_view) {
        m_preferences.setValue("layout/page", toQString(infoOf(m_view->currentPage()).name));
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    event->setAccepted(!droppedFile(*event->mimeData()).isEmpty());
}

void MainWindow::dropEvent(QDropEvent* event) {
    // A file manager deletes the original after a move.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openSource({.location = droppedFile(*event->mimeData()).toStdString()});
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(u"&File"_qs);
    menu->addAction(u"Open a &project…"_qs, Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, &MainWindow::browseForProject);
    menu->addAction(u"&Open a file…"_qs, QKeySequence::Open, this, &MainWindow::browse);
    menu->addAction(u"&Connect to a server…"_qs, Qt::CTRL | Qt::Key_L, this,
                    [this] { askForServer(this, [this](const SourceRequest& request) { openSource(request); }); });
    menu->addAction(u"Open the &sample"_qs, this, [this] { load({}, PageId::Overview); });
    menu->addAction(u"Source s&ettings…"_qs, Qt::CTRL | Qt::Key_Comma, this, &MainWindow::editSettings);
    menu->addSeparator();
    addSourceAction(menu, u"&Dispatch…"_qs, Qt::CTRL | Qt::Key_N, &SourceView::openDispatchDialog);
    menu->addAction(u"Paste pay&load…"_qs, Qt::CTRL | Qt::SHIFT | Qt::Key_V, this,
                    [this] { openPasteWindow(this, m_view ? m_view->session().settings() : Settings()); });
    menu->addSeparator();
    menu->addAction(u"&Quit"_qs, Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(u"&View"_qs);
    for (const PageInfo& page : pageInfos) {
        addSourceAction(menu, QLatin1String(page.title),
                        Qt::CTRL | static_cast<Qt::Key>(Qt::Key_0 + ((static_cast<int>(page.id) + 1) % 10)),
                        [id = page.id](SourceView& view) { view.showPage(id); });
    }
    menu->addSeparator();
    addSourceAction(menu, u"&Search"_qs, Qt::CTRL | Qt::Key_F, [](SourceView& view) { view.topBar().focusSearch(); });
    addSourceAction(menu, u"&Refresh now"_qs, Qt::Key_F5, [](SourceView& view) { view.session().refresh(); });
    menu->addSeparator();
    menu->addAction(u"&Editor for traces…"_qs, this, [this] { chooseEditor(this); });
    QMenu* themes = menu->addMenu(u"&Theme"_qs);
    auto* group = new QActionGroup(this);
    for (int index = 0; const char* name : themeNames) {
        const auto mode = static_cast<ThemeMode>(index++);
        QAction* action = group->addAction(themes->addAction(QLatin1String(name), this, [this, mode, name] {
            m_theme.setMode(mode);
            m_preferences.setValue("theme", QLatin1String(name));
        }));
        action->setObjectName(u"theme"_qs + QLatin1String(name));
        action->setCheckable(true);
        action->setChecked(mode == m_theme.mode());
    }
}

void MainWindow::addWorkerMenu() {
    QMenu* menu = menuBar()->addMenu(u"&Worker"_qs);
    addSourceAction(menu, u"&Start or stop"_qs, Qt::Key_F6,
                    [](SourceView& view) { view.topBar().startOrStopWorker(); });
    addSourceAction(menu, u"&Pause or resume"_qs, Qt::Key_F7,
                    [](SourceView& view) { view.topBar().pauseOrResumeWorker(); });
}

void MainWindow::addSourceAction(QMenu* menu, const QString& text, const QKeySequence& keys,
                                 const std::function<void(SourceView&)>& act) {
    QAction* action = menu->addAction(text, keys, this, [this, act] { act(*m_view); });
    // Held down, Stop would turn into a forced stop.
    action->setAutoRepeat(false);
    action->setEnabled(false);
    m_sourceActions << action;
}

void MainWindow::browse() {
    chooseFile(this, u"Open a Laravel database"_qs, u"SQLite databases (*.sqlite *.sqlite3 *.db);;All files (*)"_qs,
               [this](const QString& path) { openSource({.location = path.toStdString()}); });
}

void MainWindow::browseForProject() {
    chooseFile(this, u"Open a Laravel project"_qs, {},
               [this](const QString& path) { openSource({.location = path.toStdString()}); });
}

void MainWindow::editSettings() {
    editSourceSettings(this, m_view ? m_view->session().opened().request : m_request,
                       m_view ? &m_view->session().opened().source : nullptr, [this](const SourceRequest& request) {
                           load(request, m_view ? m_view->currentPage() : PageId::Overview);
                       });
}

void MainWindow::load(const SourceRequest& request, PageId page) {
    m_request = request;
    if (!m_view) {
        // Most sources open before this could be read, and it would only flash.
        auto* waiting = new PlaceholderView({});
        QTimer::singleShot(std::chrono::milliseconds(200), waiting,
                           [waiting] { waiting->set(Placeholder::loading()); });
        setCentralWidget(waiting);
    }
    m_opening = m_background.run(
        [opener = m_opener, request](Background::Context& context) { return opener(request, context.stop()); },
        [this, page](const OpenedSource& opened) {
            afterWorkerStops(u"Stop and open"_qs, [=, this] { display(opened, page); });
        },
        [this](const Error& error) { displayFailure(error); });
}

void MainWindow::display(OpenedSource opened, PageId page) {
    opened.temporaryFiles ? m_preferences.remove("lastSource") : m_preferences.remember(opened.request);
    setWindowTitle(u"%1 – Queuescope"_qs.arg(displayText(opened.source.name)));
    m_view = new SourceView(std::move(opened), page);
    setCentralWidget(m_view);
    m_view->showPage(page);
    connect(m_view, &SourceView::connectionChosen, this, [this](const std::string& name) {
        SourceRequest request = m_view->session().opened().request;
        request.connection = name;
        load(request, m_view->currentPage());
    });
    for (QAction* action : m_sourceActions) {
        action->setEnabled(true);
    }
}

void MainWindow::displayFailure(const Error& error) {
    if (m_view) {
        m_view->banner().sayError(error);
        m_view->banner().offer(u"Source settings…"_qs, [this, request = m_request] {
            editSourceSettings(this, request, nullptr,
                               [this](const SourceRequest& edited) { load(edited, PageId::Overview); });
        });
        return;
    }
    displayStart({u"warning"_qs, u"This source cannot be opened"_qs,
                  toQString(printable(shortened(error.withAdvice(), 1500), Lines::Keep)), Tone::Bad});
}

void MainWindow::displayStart(const Placeholder& placeholder) {
    QPushButton* project = makeButton(u"openProject"_qs, u"Open a project…"_qs, u"folder"_qs, ButtonRole::Primary);
    connect(project, &QPushButton::clicked, this, &MainWindow::browseForProject);
    QPushButton* open = makeButton(u"open"_qs, u"Open a file…"_qs);
    QPushButton* sample = makeButton(u"openSample"_qs, u"Open the sample"_qs);
    QPushButton* settings = makeButton(u"settings"_qs, u"Source settings…"_qs);
    connect(open, &QPushButton::clicked, this, &MainWindow::browse);
    connect(sample, &QPushButton::clicked, this, [this] { load({}, PageId::Overview); });
    connect(settings, &QPushButton::clicked, this, &MainWindow::editSettings);
    auto* message = new PlaceholderView(placeholder);
    settings->setEnabled(!m_request.location.empty());
    message->setObjectName(u"openFailure"_qs);
    auto* start = new QWidget;
    auto* layout = makeLayout<QVBoxLayout>(start, {}, 0, {nullptr, message});
    layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {}, 8, {nullptr, project, open, sample, settings, nullptr}));
    layout->addStretch(1);
    setCentralWidget(start);
}

void MainWindow::afterWorkerStops(const QString& confirmText, const std::function<void()>& then) {
    if (!m_view || m_view->worker().isStopped()) {
        then();
        return;
    }
    const bool stopping = m_view->worker().status().state == WorkerState::Stopping;
    askFirst(this, stopping ? "Kill the running jobs?" : "The worker is running",
             {stopping ? "Each spends an attempt, and fails if that was its last."
                       : "It takes no more jobs, and stops once those that are running have finished."},
             stopping ? u"Force stop"_qs : confirmText, stopping ? ButtonRole::Danger : ButtonRole::Primary,
             [this, then] { stopWorkerThen(then); });
}

void MainWindow::stopWorkerAndClose() {
    const auto quit = [this] {
        close();
        QCoreApplication::quit();
    };
    m_view ? stopWorkerThen(quit) : quit();
}

void MainWindow::stopWorkerThen(const std::function<void()>& then) {
    const auto goOnIfStopped = [this, then] {
        if (m_view->worker().isStopped() && disconnect(m_afterStop)) {
            then();
        }
    };
    disconnect(m_afterStop);
    m_afterStop = connect(&m_view->worker(), &WorkerControl::changed, this, goOnIfStopped, Qt::QueuedConnection);
    m_view->worker().stop();
}

} // namespace qs
