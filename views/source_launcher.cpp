#include "views/source_launcher.h"

#include "base/text.h"
#include "connections/connections_file.h"
#include "connections/secrets.h"
#include "views/connect/connection_dialog.h"
#include "views/connect/source_look.h"
#include "views/connect/welcome_page.h"
#include "views/connect/window_prompter.h"
#include "views/dialogs/source_dialog.h"
#include "views/source_tabs.h"
#include "views/source_view.h"
#include "views/widgets/banner.h"
#include "views/widgets/file_field.h"

namespace qs {
namespace {

/// Whether opening it anew would give what the view has already.
bool showsAsAsked(SourceView& view, SourceRequest request) {
    SourceRequest open = view.session().opened().request;
    withholdSecrets(open);
    return !view.session().trouble() && withholdSecrets(request).empty() && open.now == request.now &&
           connectionJson(open) == connectionJson(request);
}

} // namespace

SourceLauncher::SourceLauncher(QWidget& window, SourceOpener opener)
    : m_window(window),
      m_opener(std::move(opener)),
      m_welcome(new WelcomePage),
      m_progress(new Banner(u"opening"_qs)),
      m_failure(new Banner(u"openFailure"_qs)),
      m_tabs(new SourceTabs(m_welcome, {m_progress, m_failure})),
      m_stopper(window) {
    // Most sources open before the message could be read, and it would only flash.
    m_slow.setSingleShot(true);
    m_slow.setInterval(std::chrono::milliseconds(300));
    connect(&m_slow, &QTimer::timeout, this, [this] {
        m_tabs->show();
        m_progress->showProgress("Opening " + m_awaited.toStdString(), 0, 0, [this] {
            m_opening = {};
            endWaiting();
        });
    });
    connect(m_welcome, &WelcomePage::projectWanted, this, &SourceLauncher::browseForProject);
    connect(m_welcome, &WelcomePage::fileWanted, this, &SourceLauncher::browseForFile);
    connect(m_welcome, &WelcomePage::chosen, this, [this](const SourceRequest& request) { open(request); });
    connect(m_welcome, &WelcomePage::editWanted, this,
            [this](const SourceRequest& request) { editConnection(request); });
    connect(m_welcome, &WelcomePage::removalWanted, this, &SourceLauncher::removeSaved);
    connect(m_tabs, &SourceTabs::closeWanted, this, &SourceLauncher::close);
}

void SourceLauncher::open(SourceRequest request, PageId page) {
    if (request.saved.id.empty() && !request.location.empty()) {
        const bool mustAsk = request.usePhp && request.phpCommand.empty() && isProject(request.location) &&
                             !m_preferences.hasDecidedOnPhp(request.location);
        request = filledIn(request, m_preferences.recall(request.location));
        if (mustAsk) {
            // Once the window is on screen, so that the question can sit on it.
            QTimer::singleShot(0, this, [=, this] {
                askAboutPhp(&m_window, request, [=, this](const SourceRequest& allowed) { load(allowed, page); });
            });
            return;
        }
    }
    SourceView* view = m_tabs->viewOf(request);
    view&& showsAsAsked(*view, request) ? m_tabs->showView(view) : load(request, page);
}

void SourceLauncher::close(SourceView* view) {
    m_stopper.askThen({view}, u"Stop and close"_qs, [this, living = QPointer(view)] {
        if (living) {
            m_tabs->remove(living);
        }
    });
}

void SourceLauncher::browseForFile() {
    chooseFile(&m_window, u"Open a Laravel database"_qs,
               u"SQLite databases (*.sqlite *.sqlite3 *.db);;All files (*)"_qs,
               [this](const QString& path) { open({.location = path.toStdString()}); });
}

void SourceLauncher::browseForProject() {
    chooseFile(&m_window, u"Open a Laravel project"_qs, {},
               [this](const QString& path) { open({.location = path.toStdString()}); });
}

void SourceLauncher::editConnection(const SourceRequest& request, bool wanted) {
    const auto done = [this, request, wanted](const SaveResult& result) {
        if (request.saved.id.empty() && !result.connection.saved.id.empty()) {
            m_preferences.dropFromRecent(request.location);
        }
        m_welcome->reload();
        // Its buttons would bring back the connection as it was.
        m_failure->hide();
        SourceView* view = m_tabs->viewOf(result.connection);
        if (view && result.connection.readOnly) {
            // At once, for opening it again may take a while, or fail.
            view->session().setLocked(true);
        }
        if (view || wanted || request.saved.id.empty()) {
            load(result.connection, view ? view->currentPage() : PageId::Overview);
        }
        if (!result.notice.empty()) {
            m_failure->say(Tone::Warning, result.notice);
        }
    };
    (new ConnectionDialog(&m_window, m_opener, request, done))->open();
}

void SourceLauncher::editSettings() {
    SourceView& view = *m_tabs->current();
    editSourceSettings(&m_window, view.session().opened().request, &view.session().opened().source,
                       [this, page = view.currentPage()](const SourceRequest& edited) { load(edited, page); });
}

void SourceLauncher::load(SourceRequest request, PageId page) {
    request.ask = prompterOver(&m_window);
    m_failure->hide();
    if (!m_window.isVisible()) {
        m_tabs->hide();
    }
    m_awaited = titleOfSource(request);
    m_slow.start();
    m_opening = m_background.run(
        [opener = m_opener, request](Background::Context& context) { return opener(request, context.stop()); },
        [this, page](const OpenedSource& opened) {
            SourceView* replaced = m_tabs->viewOf(opened.request);
            m_stopper.askThen(replaced ? std::vector{replaced} : WorkerStopper::Views(), u"Stop and open"_qs,
                              [=, this] { display(opened, page); });
            endWaiting();
        },
        [this, request, page](const Error& error) { displayFailure(error, request, page); });
}

void SourceLauncher::display(OpenedSource opened, PageId page) {
    m_preferences.remember(opened.request);
    SourceView* replaced = m_tabs->viewOf(opened.request);
    auto* view = new SourceView(std::move(opened), page);
    m_tabs->add(view, replaced);
    m_tabs->show();
    view->showPage(page);
    connect(view, &SourceView::connectionChosen, this, [this, view](const std::string& name) {
        SourceRequest request = view->session().opened().request;
        request.connection = name;
        load(request, view->currentPage());
    });
}

void SourceLauncher::displayFailure(const Error& error, const SourceRequest& request, PageId page) {
    endWaiting();
    m_failure->say(Tone::Bad, cat(titleOfSource(request).toStdString(), " cannot be opened. ", error.withAdvice()));
    m_failure->offer(u"Try again"_qs, [=, this] { load(request, page); });
    if (isUrl(request.location) || !request.saved.id.empty()) {
        m_failure->offer(u"Edit…"_qs, [=, this] { editConnection(request, true); });
    } else if (!request.location.empty()) {
        m_failure->offer(u"Source settings…"_qs, [=, this] {
            editSourceSettings(&m_window, request, nullptr,
                               [=, this](const SourceRequest& edited) { load(edited, page); });
        });
    }
}

void SourceLauncher::endWaiting() {
    m_slow.stop();
    m_progress->hide();
    m_tabs->show();
}

void SourceLauncher::removeSaved(const SourceRequest& connection) {
    const auto remove = [connection](Background::Context& context) {
        removeConnection(connection, context.stop());
        return true;
    };
    askFirst(&m_window, cat("Remove \"", connection.saved.name, "\"?"),
             {"Its secrets leave the keychain. Nothing changes in the source itself."}, u"Remove"_qs,
             ButtonRole::Danger, [this, remove] {
                 m_removing = m_background.run(
                     remove, [this](bool) { m_welcome->reload(); },
                     [this](const Error& error) { m_failure->sayError(error); });
             });
}

} // namespace qs
