#include "views/inspect/paste_window.h"

#include "base/text.h"
#include "base/words.h"
#include "views/inspect/report_view.h"
#include "views/theme.h"

#include <QDialog>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QSplitter>

namespace qs {
namespace {

/// It hands on what is pasted as it came, because Qt's editor changes some characters and chokes on megabytes.
class PasteField final : public QPlainTextEdit {
public:
    explicit PasteField(JobReader& reader) : m_reader(reader) {
        setObjectName(u"editor"_qs);
        setAccessibleName(u"Payload"_qs);
        setFont(monospaceFont());
        setWordWrapMode(QTextOption::WrapAnywhere);
        setPlaceholderText(u"Paste here"_qs);
        connect(this, &QPlainTextEdit::textChanged, this, [this] {
            setPlaceholderText(u"Paste here"_qs);
            hand(document()->toRawText().replace(QChar::ParagraphSeparator, u'\n').toStdString());
        });
    }

protected:
    void insertFromMimeData(const QMimeData* source) override {
        constexpr std::size_t mostEditable = 60'000;
        std::string text = source->text().toStdString();
        const bool replacesAll = textCursor().selectedText().size() == document()->characterCount() - 1;
        if (text.size() > mostEditable) {
            clear();
            setPlaceholderText(toQString(
                cat(words::size(text.size()), " were pasted: too much to edit here, but all of it is read.")));
        } else {
            insertPlainText(source->text());
        }
        if (replacesAll || text.size() > mostEditable) {
            hand(std::move(text));
        }
    }

private:
    void hand(std::string text) {
        m_reader.setSubject(trimmed(text).empty() ? JobReader::Subject()
                                                  : std::make_shared<const std::string>(std::move(text)));
    }

    JobReader& m_reader;
};

} // namespace

void openPasteWindow(QWidget* parent, const Settings& settings) {
    auto* window = new QDialog(parent);
    window->setObjectName(u"pasteWindow"_qs);
    window->setWindowTitle(u"Paste payload – Queuescope"_qs);
    window->setAttribute(Qt::WA_DeleteOnClose);
    auto* view = new ReportView({.settings = settings}, {},
                                {u"search"_qs, u"Nothing to explain yet"_qs,
                                 u"It is decoded as you paste. No PHP runs, and nothing is saved."_qs});
    auto* field = new PasteField(view->reader());
    auto* left = new QWidget;
    makeLayout<QVBoxLayout>(
        left, {16, 14, 16, 16}, 8,
        {makeLabel(u"Paste payload"_qs, TextRole::Title),
         makeWrappingLabel(
             u"A payload, a command or any serialized PHP value, from a log, a dump or a database tool. It may be quoted, cut or damaged."_qs),
         field});
    auto* splitter = new QSplitter;
    splitter->addWidget(left);
    splitter->addWidget(view);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->setSizes({440, 560});
    makeLayout<QVBoxLayout>(window, {}, 0, {splitter});
    window->resize(QSize(1000, 660).boundedTo(parent->size()));
    field->setFocus();
    window->show();
}

} // namespace qs
