#include "views/widgets/code_view.h"

#include "base/text.h"
#include "base/words.h"
#include "views/theme.h"

#include <QSyntaxHighlighter>

namespace qs {
namespace {

class FrameHighlighter final : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& line) override {
        if (line.startsWith(u'#') && line.contains(u"/vendor/")) {
            setFormat(0, static_cast<int>(line.size()), colors().muted);
        } else if (line.startsWith(u'#') && line.contains(u"): ")) {
            setFormat(0, static_cast<int>(line.indexOf(u"): ")) + 1, colors().accent);
        }
    }
};

} // namespace

CodeView::CodeView(const QString& objectName) {
    setObjectName(objectName);
    setReadOnly(true);
    setFont(monospaceFont());
    setWordWrapMode(QTextOption::WrapAnywhere);
    document()->setDocumentMargin(13);
    new FrameHighlighter(document());
}

void CodeView::setBytes(std::string_view bytes) {
    // A payload is one paragraph, and Qt lays a paragraph out whole.
    constexpr std::size_t mostShown = 40'000;
    m_text = shortened(bytes, mostShown);
    if (bytes.size() > mostShown) {
        m_text += cat("\n\nThis is the first ", words::size(mostShown), " of ", words::size(bytes.size()),
                      ". The Copy button takes all of it.");
    }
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
    if (isVisible() && std::exchange(m_stale, false)) {
        setPlainText(toQString(printable(m_text, Lines::Keep)));
    }
}

} // namespace qs
