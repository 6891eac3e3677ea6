#include "views/widgets/code_view.h"

#include "base/text.h"
#include "views/theme.h"

namespace qs {

CodeView::CodeView(const QString& objectName) {
    setObjectName(objectName);
    setReadOnly(true);
    setFont(monospaceFont());
    setWordWrapMode(QTextOption::WrapAnywhere);
    document()->setDocumentMargin(13);
}

void CodeView::setBytes(std::string_view bytes, std::optional<std::size_t> mark, int markedCharacters) {
    // Qt lays a paragraph out whole.
    constexpr std::size_t mostShown = 100'000;
    m_text = shortened(bytes, mostShown);
    m_mark = mark;
    m_markedCharacters = markedCharacters;
    m_stale = true;
    fill();
}

void CodeView::showEvent(QShowEvent* event) {
    fill();
    QPlainTextEdit::showEvent(event);
}

void CodeView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        m_stale = true;
        fill();
    }
    QPlainTextEdit::changeEvent(event);
}

void CodeView::fill() {
    if (!isVisible() || !std::exchange(m_stale, false)) {
        return;
    }
    setPlainText(toQString(printable(m_text, Lines::Keep)));
    QList<QTextEdit::ExtraSelection> marks;
    if (m_mark) {
        QTextEdit::ExtraSelection mark{QTextCursor(document()), {}};
        mark.cursor.setPosition(static_cast<int>(toQString(printable(m_text.substr(0, *m_mark), Lines::Keep)).size()));
        setTextCursor(mark.cursor);
        centerCursor();
        mark.cursor.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor, m_markedCharacters);
        mark.format.setBackground(colors().bad);
        mark.format.setForeground(colors().surface);
        marks << mark;
    }
    setExtraSelections(marks);
}

} // namespace qs
