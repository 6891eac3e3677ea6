#include "views/connect/welcome_page.h"

#include "connections/connections_file.h"
#include "project/trouble.h"
#include "views/connect/source_row.h"
#include "views/preferences.h"
#include "views/theme.h"

namespace qs {

WelcomePage::WelcomePage() {
    setObjectName(u"welcome"_qs);
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(u":/icons/queuescope.svg"_qs).pixmap(48, 48));
    QLabel* title = makeLabel(u"Open a queue"_qs);
    title->setFont(scaledFont(1.7, QFont::DemiBold));
    auto* heading = makeLayout<QHBoxLayout>(nullptr, {}, 14, {logo});
    heading->addLayout(makeLayout<QVBoxLayout>(
                           nullptr, {}, 0,
                           {title, makeLabel(u"Watching changes nothing, and installs nothing in the application."_qs,
                                             TextRole::Muted)}),
                       1);

    auto* column = new QWidget;
    column->setMaximumWidth(fontMetrics().horizontalAdvance(u'0') * 88);
    m_column = makeLayout<QVBoxLayout>(column, {}, 22);
    m_column->addLayout(heading);
    m_column->addLayout(makeWays());
    m_column->addStretch(1);
    auto* page = new QWidget;
    makeLayout<QHBoxLayout>(page, {24, 56, 24, 24}, 0, {nullptr, column, nullptr})->setStretch(1, 1000);
    setWidget(page);
}

QLayout* WelcomePage::makeWays() {
    QPushButton* project = makeButton(u"openProject"_qs, u"Open a project…"_qs, u"folder"_qs, ButtonRole::Primary);
    QPushButton* file = makeButton(u"open"_qs, u"Open a file…"_qs, u"file"_qs);
    QPushButton* server = makeButton(u"connect"_qs, u"Connect…"_qs, u"database"_qs);
    QPushButton* sample = makeButton(u"openSample"_qs, u"Open the sample"_qs, u"start"_qs);
    project->setToolTip(u"A Laravel project's folder (Ctrl+Shift+O)"_qs);
    file->setToolTip(u"An SQLite database (Ctrl+O)"_qs);
    server->setToolTip(u"A database, Redis, SQS or Beanstalkd, directly or through SSH (Ctrl+L)"_qs);
    sample->setToolTip(u"A temporary shop with live traffic"_qs);
    connect(project, &QPushButton::clicked, this, &WelcomePage::projectWanted);
    connect(file, &QPushButton::clicked, this, &WelcomePage::fileWanted);
    connect(server, &QPushButton::clicked, this, [this] { Q_EMIT editWanted({}); });
    connect(sample, &QPushButton::clicked, this, [this] { Q_EMIT chosen({}); });
    for (QPushButton* button : {project, file, server, sample}) {
        button->setMinimumHeight(fontMetrics().height() + 22);
    }
    return makeLayout<QHBoxLayout>(nullptr, {}, 10, {project, file, server, sample});
}

void WelcomePage::reload() {
    if (m_lists) {
        // One of its buttons may have led here.
        m_lists->hide();
        m_lists->deleteLater();
    }
    std::vector<SourceRequest> saved;
    const std::string trouble = troubleWith([&] { saved = savedConnections(); });
    m_lists = new QWidget;
    auto* layout = makeLayout<QVBoxLayout>(
        m_lists, {}, 16,
        {makeList(u"Saved connections"_qs, saved,
                  trouble.empty()
                      ? u"None yet. Choose Connect and give it a name, which then also works on the command line."_qs
                      : displayText(trouble))});
    if (const std::vector<SourceRequest> recent = Preferences().recentSources(); !recent.empty()) {
        layout->addWidget(makeList(u"Recent"_qs, recent, {}));
    }
    m_column->insertWidget(m_column->count() - 1, m_lists);
}

void WelcomePage::showEvent(QShowEvent* event) {
    reload();
    QScrollArea::showEvent(event);
}

QWidget* WelcomePage::makeList(const QString& heading, const std::vector<SourceRequest>& sources, const QString& note) {
    auto* list = new QWidget;
    if (sources.empty()) {
        makeLayout<QVBoxLayout>(list, {12, 2, 12, 8}, 0, {makeWrappingLabel(note)});
        return makeCard(heading, list);
    }
    auto* layout = makeLayout<QVBoxLayout>(list, {5, 2, 8, 0}, 0);
    for (const SourceRequest& source : sources) {
        auto* row = new SourceRow(source);
        const auto button = [&](const QString& verb, const QString& icon) {
            QPushButton* made = makeButton(verb.toLower() + u' ' + row->accessibleName(), {}, icon, ButtonRole::Quiet);
            made->setAccessibleName(verb + u' ' + row->accessibleName());
            made->setToolTip(verb);
            return made;
        };
        const bool isSaved = !source.saved.id.empty();
        QPushButton* edit = isSaved ? button(u"Edit"_qs, u"edit"_qs) : button(u"Save"_qs, u"bookmark"_qs);
        QPushButton* remove = isSaved ? button(u"Remove"_qs, u"delete"_qs) : button(u"Forget"_qs, u"close"_qs);
        connect(row, &SourceRow::clicked, this, [this, source] { Q_EMIT chosen(source); });
        connect(edit, &QPushButton::clicked, this, [this, source] { Q_EMIT editWanted(source); });
        connect(remove, &QPushButton::clicked, this, [this, source, isSaved] {
            if (isSaved) {
                Q_EMIT removalWanted(source);
            } else {
                Preferences().dropFromRecent(source.location);
                reload();
            }
        });
        layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {}, 2, {row, edit, remove}));
    }
    return makeCard(heading, list);
}

} // namespace qs
