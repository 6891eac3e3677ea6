#include "views/command_palette.h"

#include "views/widgets/basics.h"
#include "views/widgets/table_view.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>

namespace qs {
namespace {

bool hasLettersInOrder(const QString& text, const QString& letters) {
    qsizetype from = 0;
    return std::ranges::all_of(letters, [&](QChar letter) { return (from = text.indexOf(letter, from) + 1) > 0; });
}

/// Lower is better; empty when it does not match. Every word must be found, in any order.
std::optional<int> paletteRank(const PaletteCommand& command, const QStringList& words) {
    const QString title = command.title.toLower();
    const QString whole = u' ' + title + u' ' + command.group.toLower();
    int rank = 0;
    for (const QString& word : words) {
        const std::array found{title == word, title.startsWith(word), whole.contains(u' ' + word), whole.contains(word),
                               hasLettersInOrder(title, word)};
        const auto* best = std::ranges::find(found, true);
        if (best == found.end()) {
            return std::nullopt;
        }
        rank += static_cast<int>(best - found.begin());
    }
    return rank;
}

} // namespace

std::vector<PaletteCommand> commandsOf(const QWidget& owner, const QString& group) {
    std::vector<PaletteCommand> commands;
    for (QAction* action : owner.actions()) {
        // Unlike text(), this has no mnemonic.
        const QString title = action->iconText();
        if (action->isSeparator() || !action->isEnabled() || !action->isVisible() || title.isEmpty()) {
            continue;
        }
        if (const QMenu* menu = action->menu()) {
            std::ranges::move(commandsOf(*menu, title), std::back_inserter(commands));
            continue;
        }
        commands.push_back(
            {title, group, action->shortcut().toString(QKeySequence::NativeText), [living = QPointer(action)] {
                 if (living) {
                     living->trigger();
                 }
             }});
    }
    return commands;
}

CommandPalette::CommandPalette(QWidget* window, std::vector<PaletteCommand> commands)
    : QFrame(window, Qt::Popup),
      m_commands(std::move(commands)),
      m_matches(new SmallTableModel({{u"Command"_qs}, {u"Keys"_qs, 16, Qt::AlignRight}}, systemTime, this)),
      m_field(new QLineEdit),
      m_list(new TableView(u"paletteList"_qs, *m_matches)) {
    setObjectName(u"palette"_qs);
    setAttribute(Qt::WA_DeleteOnClose);
    m_field->setObjectName(u"paletteField"_qs);
    m_field->setAccessibleName(u"Command"_qs);
    m_field->setPlaceholderText(u"Type a command, a page or a connection"_qs);
    m_field->installEventFilter(this);
    m_list->setAccessibleName(u"Matching commands"_qs);
    m_list->horizontalHeader()->hide();
    m_list->setRuled(false);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setPlaceholder({u"search"_qs, u"No command matches"_qs});
    makeLayout<QVBoxLayout>(this, {8, 8, 8, 8}, 6, {m_field, m_list});
    connect(m_field, &QLineEdit::textChanged, this, &CommandPalette::showMatches);
    connect(m_list, &TableView::clicked, this, [this](const QModelIndex& index) { run(index.row()); });
    showMatches({});
    const int rows = m_list->verticalHeader()->defaultSectionSize() * 11;
    resize(QSize(fontMetrics().horizontalAdvance(u'0') * 72, rows + m_field->sizeHint().height() + 26)
               .boundedTo(window->size()));
    move(window->mapToGlobal(QPoint((window->width() - width()) / 2, std::min(72, window->height() - height()))));
    m_field->setFocus();
}

bool CommandPalette::eventFilter(QObject* watched, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        run(m_list->currentIndex().row());
        return true;
    }
    if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        QApplication::sendEvent(m_list, event);
        return true;
    }
    return QFrame::eventFilter(watched, event);
}

void CommandPalette::showMatches(const QString& typed) {
    const QStringList words = typed.toLower().split(u' ', Qt::SkipEmptyParts);
    std::multimap<int, Row> ranked;
    for (RowKey key = 0; const PaletteCommand& command : m_commands) {
        if (const auto rank = paletteRank(command, words)) {
            ranked.emplace(*rank, Row{key,
                                      {{.text = command.title, .detail = command.group},
                                       {.tone = Tone::Muted, .text = command.keys}}});
        }
        ++key;
    }
    std::vector<Row> rows;
    rows.reserve(ranked.size());
    for (auto& [rank, row] : ranked) {
        rows.push_back(std::move(row));
    }
    m_matches->setRows(std::move(rows));
    m_list->setCurrentIndex(m_matches->index(0, 0));
    m_list->scrollToTop();
}

void CommandPalette::run(int row) {
    if (row >= 0 && isVisible()) {
        // After it has closed, so that the command finds the focus where it was.
        QMetaObject::invokeMethod(parent(), m_commands.at(static_cast<std::size_t>(m_matches->keyAt(row))).run,
                                  Qt::QueuedConnection);
        close();
    }
}

} // namespace qs
