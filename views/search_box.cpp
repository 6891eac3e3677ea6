#include "views/search_box.h"

#include "base/text.h"
#include "views/preferences.h"
#include "views/theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QStandardItemModel>
#include <QStyledItemDelegate>

namespace qs {
namespace {

class SuggestionDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {0, option.fontMetrics.height() + 12};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver)) {
            painter->fillRect(option.rect, option.state & QStyle::State_Selected ? colors().selection : colors().hover);
        }
        const QRect area = option.rect.adjusted(12, 0, -12, 0);
        const QString term = option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, area.width());
        const int room = area.width() - option.fontMetrics.horizontalAdvance(term) - 24;
        painter->setPen(colors().text);
        painter->drawText(area, Qt::AlignVCenter, term);
        painter->setPen(colors().muted);
        painter->drawText(area, Qt::AlignVCenter | Qt::AlignRight,
                          option.fontMetrics.elidedText(index.data(Qt::UserRole + 1).toString(), Qt::ElideRight, room));
    }
};

} // namespace

SearchBox::SearchBox(Session& session)
    : m_session(session),
      m_suggestions(new QStandardItemModel(this)),
      m_completer(new QCompleter(m_suggestions, this)),
      m_background(
          [source = session.opened().source](const std::stop_token& stop) { return source.open(Access::Read, stop); }) {
    setObjectName(u"search"_qs);
    setAccessibleName(u"Search"_qs);
    addAction(themedIcon(u"search"_qs), LeadingPosition);
    QAction* saved = addAction(themedIcon(u"bookmark"_qs), TrailingPosition);
    saved->setObjectName(u"savedSearches"_qs);
    saved->setText(u"Saved searches"_qs);
    QAction* erase = addAction(themedIcon(u"close"_qs), TrailingPosition);
    erase->setShortcut(Qt::Key_Escape);
    erase->setShortcutContext(Qt::WidgetShortcut);
    erase->setVisible(false);
    m_completer->setWidget(this);
    m_completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    m_completer->setMaxVisibleItems(14);
    m_completer->popup()->setObjectName(u"suggestions"_qs);
    m_completer->popup()->setItemDelegate(new SuggestionDelegate(this));
    m_typingPause.setSingleShot(true);
    m_typingPause.setInterval(std::chrono::milliseconds(250));

    connect(&m_typingPause, &QTimer::timeout, this, [this] {
        // A term that is still being chosen is no mistake yet.
        if (!m_completer->popup()->isVisible() || (!findMistake() && !text().endsWith(u"arg."))) {
            search();
        }
    });
    connect(this, &QLineEdit::textEdited, this, [this] {
        m_typingPause.start();
        text().isEmpty() || text().endsWith(u' ') ? m_completer->popup()->hide() : suggest();
    });
    connect(this, &QLineEdit::textChanged, erase, [erase](const QString& text) { erase->setVisible(!text.isEmpty()); });
    connect(erase, &QAction::triggered, this, [this] {
        clear();
        search();
    });
    connect(saved, &QAction::triggered, this, &SearchBox::showSavedSearches);
    // Queued, because the completer closes its popup after this.
    connect(m_completer, qOverload<const QString&>(&QCompleter::activated), this, &SearchBox::accept,
            Qt::QueuedConnection);
}

void SearchBox::showQuery(const std::string& query, Filter::Rows rows) {
    m_typingPause.stop();
    m_rows = rows;
    if (text() != toQString(query)) {
        setText(toQString(query));
    }
    markWrong(findMistake().has_value());
}

void SearchBox::focusInEvent(QFocusEvent* event) {
    constexpr std::chrono::seconds valuesLast{30};
    QLineEdit::focusInEvent(event);
    if (Steady::now() < m_valuesDueAt) {
        return;
    }
    m_valuesDueAt = Steady::now() + valuesLast;
    const bool browsable = !m_session.opened().source.inabilities.contains(Ability::Browse);
    m_gathering = m_background.run(
        [browsable](Background::Context& context) { return gatherSearchValues(context.workspace(), browsable); },
        [this](SearchValues values) {
            m_values = std::move(values);
            if (hasFocus() && isModified() && !text().isEmpty() && !text().endsWith(u' ') &&
                !m_completer->popup()->currentIndex().isValid()) {
                suggest();
            }
        },
        // The window's banner has the cause, and qualifiers are still suggested.
        [](const Error&) {});
}

void SearchBox::keyPressEvent(QKeyEvent* event) {
    const bool open = m_completer->popup()->isVisible();
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (open && event->key() == Qt::Key_Tab && !m_completer->popup()->currentIndex().isValid()) {
        m_completer->popup()->setCurrentIndex(m_completer->completionModel()->index(0, 0));
    }
    if (open && m_completer->popup()->currentIndex().isValid() && (enter || event->key() == Qt::Key_Tab)) {
        // The completer takes it.
        event->ignore();
    } else if (enter) {
        m_completer->popup()->hide();
        setModified(false);
        search();
        if (const auto mistake = findMistake()) {
            setSelection(mistake->first, mistake->second);
        }
    } else if (event->key() == Qt::Key_Down && !open) {
        suggest();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void SearchBox::mouseReleaseEvent(QMouseEvent* event) {
    QLineEdit::mouseReleaseEvent(event);
    if (text().isEmpty() && event->button() == Qt::LeftButton) {
        suggest();
    }
}

void SearchBox::search() {
    m_typingPause.stop();
    markWrong(findMistake().has_value());
    Q_EMIT searchRequested(text().toStdString());
}

std::optional<std::pair<int, int>> SearchBox::findMistake() const {
    const std::string query = text().toStdString();
    const auto characters = [&](std::size_t from, std::size_t to) {
        return static_cast<int>(toQString(query.substr(from, to - from)).size());
    };
    try {
        Filter(query).requireSuitedTo(m_rows);
        return std::nullopt;
    } catch (const FilterError& error) {
        return std::pair(characters(0, error.start), characters(error.start, error.end));
    }
}

void SearchBox::markWrong(bool wrong) {
    if (property("wrong").toBool() != wrong) {
        setProperty("wrong", wrong);
        style()->unpolish(this);
        style()->polish(this);
    }
}

void SearchBox::suggest() {
    m_suggestions->clear();
    for (const Suggestion& suggestion : suggestTerms(text().left(cursorPosition()).toStdString(), m_rows, m_values)) {
        auto* item = new QStandardItem(toQString(suggestion.term));
        item->setData(toQString(suggestion.hint));
        m_suggestions->appendRow(item);
    }
    if (m_suggestions->rowCount() == 0) {
        m_completer->popup()->hide();
        return;
    }
    m_completer->complete(rect().adjusted(0, 0, 0, 5));
    // Enter searches for what was typed, until an arrow key has chosen something else.
    m_completer->popup()->setCurrentIndex({});
}

void SearchBox::accept(const QString& term) {
    const std::string typed = text().left(cursorPosition()).toStdString();
    const auto start = static_cast<int>(toQString(typed.substr(0, startOfLastTerm(typed))).size());
    const bool complete = !term.endsWith(u':') && term != u"arg.";
    setSelection(start, cursorPosition() - start);
    insert(complete ? term + u' ' : term);
    if (complete) {
        search();
    }
}

void SearchBox::showSavedSearches() {
    const auto label = [](const QString& query) {
        return qs::displayText(shortened(query.toStdString(), 80)).replace(u'&', u"&&"_qs);
    };
    const QString current = text().trimmed();
    QStringList saved = Preferences().value("searches").toStringList();
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const QString& query : saved) {
        menu->addAction(label(query), this, [this, query] {
            setText(query);
            setFocus();
            search();
        });
    }
    menu->addSeparator();
    const bool known = saved.removeAll(current) > 0;
    QAction* keep = menu->addAction(
        themedIcon(known ? u"delete"_qs : u"bookmark"_qs), known ? u"Forget this search"_qs : u"Save this search"_qs,
        this, [=] { Preferences().setValue("searches", known ? saved : saved + QStringList{current}); });
    keep->setEnabled(!current.isEmpty() && (known || !findMistake()));
    menu->popup(mapToGlobal(QPoint(width() - menu->sizeHint().width(), height() + 3)));
}

} // namespace qs
