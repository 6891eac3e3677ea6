#include "views/main_window.h"

#include "base/display_zone.h"
#include "base/text.h"
#include "connections/connections_file.h"
#include "project/trouble.h"
#include "views/alerts/tray.h"
#include "views/command_palette.h"
#include "views/connect/source_look.h"
#include "views/inspect/editor.h"
#include "views/inspect/paste_window.h"
#include "views/source_tabs.h"
#include "views/source_view.h"
#include "views/top_bar.h"

#include <QActionGroup>
#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QTimeZone>

namespace qs {
namespace {

ThemeMode storedTheme(const Preferences& preferences) {
    const QString name = preferences.value("theme").toString();
    return name == u"Light" ? ThemeMode::Light : name == u"Dark" ? ThemeMode::Dark : ThemeMode::System;
}

QString droppedFile(const QMimeData& data) {
    return data.urls().size() == 1 ? data.urls().front().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(SourceOpener opener)
    : m_theme(storedTheme(m_preferences)), m_launcher(*this, std::move(opener)) {
    setWindowIcon(QIcon(u":/icons/queuescope.svg"_qs));
    setAcceptDrops(true);
    setCentralWidget(&tabs());
    if (!restoreGeometry(m_preferences.value("layout/window").toByteArray())) {
        constexpr QSize frame(8, 40);
        resize(QSize(1320, 820).boundedTo(screen()->availableSize() - frame));
    }
    addFileMenu();
    addSourceAction(menuBar()->addMenu(u"&Edit"_qs), u"&Undo…"_qs, Qt::CTRL | Qt::Key_Z,
                    [](SourceView& view) { view.actionRunner().undo(); });
    addViewMenu();
    addWorkerMenu();
    connect(&tabs(), &SourceTabs::currentChanged, this, &MainWindow::followCurrentSource);
    followCurrentSource();
}

MainWindow::~MainWindow() {
    // The views need the theme, which would otherwise go first.
    delete takeCentralWidget();
}

void MainWindow::openSource(SourceRequest request, std::optional<PageId> page) {
    m_launcher.open(std::move(request), page.value_or(PageId::Overview));
}

void MainWindow::openLastSource(std::optional<PageId> page) {
    const std::optional<SourceRequest> last = m_preferences.lastSource();
    if (last) {
        const auto lastPage = pageNamed(m_preferences.value("layout/page").toString().toStdString());
        openSource(*last, page || last->location.empty() ? page : lastPage);
    }
}

void MainWindow::stopWorkerAndClose() {
    m_launcher.stopper().stopThen(tabs().views(), [this] {
        close();
        QCoreApplication::quit();
    });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!WorkerStopper::areStopped(tabs().views())) {
        event->ignore();
        m_launcher.stopper().askThen(tabs().views(), u"Stop and quit"_qs, [this] { close(); });
        return;
    }
    m_preferences.setValue("layout/window", saveGeometry());
    if (SourceView* view = tabs().current()) {
        m_preferences.setLastSource(view->session().opened().request);
        m_preferences.setValue("layout/page", toQString(infoOf(view->currentPage()).name));
    }
}

void MainWindow::changeEvent(QEvent* event) {
    // Whoever comes to the window, or leaves it, has had the source in front of them.
    if (event->type() == QEvent::ActivationChange && centralWidget() && tabs().current()) {
        tabs().current()->alerts().acknowledge();
    }
    QMainWindow::changeEvent(event);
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
    menu->addAction(u"Co&nnections"_qs, Qt::CTRL | Qt::Key_T, this, [this] { tabs().showView(nullptr); });
    menu->addAction(u"Open a &project…"_qs, Qt::CTRL | Qt::SHIFT | Qt::Key_O, &m_launcher,
                    &SourceLauncher::browseForProject);
    menu->addAction(u"&Open a file…"_qs, QKeySequence::Open, &m_launcher, &SourceLauncher::browseForFile);
    menu->addAction(u"&Connect to a server…"_qs, Qt::CTRL | Qt::Key_L, this, [this] { m_launcher.editConnection({}); });
    menu->addAction(u"Open the &sample"_qs, this, [this] { openSource({}); });
    addSourceAction(menu, u"Source s&ettings…"_qs, Qt::CTRL | Qt::Key_Comma,
                    [this](SourceView&) { m_launcher.editSettings(); });
    addSourceAction(menu, u"Loc&k or unlock"_qs, Qt::CTRL | Qt::SHIFT | Qt::Key_L,
                    [](SourceView& view) { view.session().setLocked(!view.session().isLocked()); });
    addSourceAction(menu, u"Close &this source"_qs, Qt::CTRL | Qt::Key_W,
                    [this](SourceView& view) { m_launcher.close(&view); });
    menu->addSeparator();
    addSourceAction(menu, u"&Dispatch…"_qs, Qt::CTRL | Qt::Key_N, &SourceView::openDispatchDialog);
    menu->addAction(u"Paste pay&load…"_qs, Qt::CTRL | Qt::SHIFT | Qt::Key_V, this, [this] {
        openPasteWindow(this, tabs().current() ? tabs().current()->session().settings() : Settings());
    });
    menu->addSeparator();
    menu->addAction(u"&Quit"_qs, Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addViewMenu() {
    QMenu* menu = menuBar()->addMenu(u"&View"_qs);
    menu->addAction(u"&Command palette…"_qs, Qt::CTRL | Qt::Key_K, this, &MainWindow::openPalette);
    menu->addSeparator();
    for (const PageInfo& page : pageInfos) {
        addSourceAction(
            menu, QLatin1String(page.title),
            Qt::CTRL | static_cast<Qt::Key>(Qt::Key_0 + ((static_cast<int>(page.id) + 1) % 10)),
            [id = page.id](SourceView& view) { view.showPage(id); },
            [id = page.id](const Source& source) { return hasPage(source, id); });
    }
    menu->addSeparator();
    menu->addAction(u"&Next source"_qs, Qt::CTRL | Qt::Key_PageDown, this, [this] { tabs().step(1); });
    menu->addAction(u"&Previous source"_qs, Qt::CTRL | Qt::Key_PageUp, this, [this] { tabs().step(-1); });
    addSourceAction(menu, u"&Search"_qs, Qt::CTRL | Qt::Key_F, [](SourceView& view) { view.topBar().focusSearch(); });
    addSourceAction(menu, u"&Refresh now"_qs, Qt::Key_F5, [](SourceView& view) { view.session().refreshEverything(); });
    menu->addSeparator();
    addAlerts(menu);
    menu->addAction(u"&Editor for traces…"_qs, this, [this] { chooseEditor(this); });
    addChoices(menu, u"Time &zone"_qs, u"timeZone"_qs, {u"UTC"_qs, u"Application"_qs, u"Local"_qs},
               [this] { applyTimeZone(); });
    addChoices(menu, u"&Theme"_qs, u"theme"_qs, {u"System"_qs, u"Light"_qs, u"Dark"_qs},
               [this] { m_theme.setMode(storedTheme(m_preferences)); });
}

void MainWindow::addAlerts(QMenu* menu) {
    auto* tray = new Tray(*this);
    addSourceAction(menu, u"&Alerts…"_qs, {}, [this](SourceView& view) { view.alerts().editOptions(this); });
    menu->addAction(tray->switchAction());
    connect(&tabs(), &SourceTabs::added, tray, [this, tray](SourceView* view) {
        tray->add(view->alerts());
        connect(&view->alerts(), &SourceAlerts::unheard, this, [this] { QApplication::alert(this); });
        connect(&view->alerts(), &SourceAlerts::wanted, this, [this, tray, view] {
            tabs().showView(view);
            tray->raiseWindow();
        });
    });
}

void MainWindow::addWorkerMenu() {
    QMenu* menu = menuBar()->addMenu(u"&Worker"_qs);
    addSourceAction(menu, u"&Start or stop"_qs, Qt::Key_F6,
                    [](SourceView& view) { view.topBar().startOrStopWorker(); });
    addSourceAction(menu, u"&Pause or resume"_qs, Qt::Key_F7,
                    [](SourceView& view) { view.topBar().pauseOrResumeWorker(); });
}

void MainWindow::addChoices(QMenu* parent, const QString& title, const QString& key, const QStringList& names,
                            const std::function<void()>& apply) {
    QMenu* menu = parent->addMenu(title);
    auto* group = new QActionGroup(this);
    for (const QString& name : names) {
        QAction* action = group->addAction(menu->addAction(name, this, [=, this] {
            m_preferences.setValue(key, name);
            apply();
        }));
        action->setObjectName(key + name);
        action->setCheckable(true);
        action->setChecked(name == names.front() || name == m_preferences.value(key).toString());
    }
}

void MainWindow::addSourceAction(QMenu* menu, const QString& text, const QKeySequence& keys,
                                 const std::function<void(SourceView&)>& act,
                                 const std::function<bool(const Source&)>& offered) {
    QAction* action = menu->addAction(text, keys, this, [this, act] { act(*tabs().current()); });
    // Held down, Stop would turn into a forced stop.
    action->setAutoRepeat(false);
    action->setEnabled(false);
    connect(&tabs(), &SourceTabs::currentChanged, action, [this, action, offered] {
        SourceView* view = tabs().current();
        action->setEnabled(view && (!offered || offered(view->session().opened().source)));
    });
}

void MainWindow::followCurrentSource() {
    SourceView* view = tabs().current();
    setWindowTitle(view ? u"%1 – Queuescope"_qs.arg(displayText(view->session().opened().source.name))
                        : u"Queuescope"_qs);
    applyTimeZone();
    if (view) {
        view->alerts().acknowledge();
    }
}

void MainWindow::applyTimeZone() {
    const QString choice = m_preferences.value("timeZone").toString();
    SourceView* view = tabs().current();
    setDisplayZone(choice == u"Local"                 ? QTimeZone::systemTimeZoneId().toStdString()
                   : choice == u"Application" && view ? view->session().settings().timeZone
                                                      : "UTC");
    update();
}

void MainWindow::openPalette() {
    std::vector<PaletteCommand> commands;
    for (const QWidget* widget : tabs().findChildren<QWidget*>()) {
        if (widget->isVisible() && (widget->inherits("QTableView") || widget->inherits("QLineEdit"))) {
            std::ranges::move(commandsOf(*widget, u"This page"_qs), std::back_inserter(commands));
        }
    }
    std::ranges::move(commandsOf(*menuBar()), std::back_inserter(commands));
    std::vector<SourceRequest> sources;
    // The welcome page reports a file that cannot be read.
    troubleWith([&] { sources = savedConnections(); });
    std::ranges::move(m_preferences.recentSources(), std::back_inserter(sources));
    for (const SourceRequest& source : sources) {
        commands.push_back({titleOfSource(source),
                            source.saved.id.empty() ? u"Recent"_qs : u"Saved connection"_qs,
                            {},
                            [this, source] { openSource(source); }});
    }
    (new CommandPalette(this, std::move(commands)))->show();
}

} // namespace qs
