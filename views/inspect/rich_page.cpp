#include "views/inspect/rich_page.h"

#include "base/text.h"
#include "views/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextFrame>

namespace qs {
namespace {

constexpr int pageMargin = 16;
constexpr int cardPadding = 9;

} // namespace

Markup Markup::text(std::string_view bytes, std::size_t mostBytes) {
    return Markup(
        toQString(printable(shortened(bytes, mostBytes), Lines::Keep)).toHtmlEscaped().replace(u'\n', u"<br>"_qs));
}

Markup Markup::toned(Tone tone) const {
    return styled(u"color:"_qs + colors().of(tone).name());
}

Markup Markup::strong() const {
    return styled(u"font-weight:600"_qs);
}

Markup Markup::small() const {
    return styled(u"font-size:%1pt"_qs.arg(scaledFont(0.9).pointSizeF()));
}

Markup Markup::code() const {
    return styled(
        u"font-family:'%1'; font-size:%2pt"_qs.arg(monospaceFont().family()).arg(monospaceFont().pointSizeF()));
}

Markup Markup::above(const Markup& next) const {
    return Markup(isEmpty() || next.isEmpty() ? m_html + next.m_html : m_html + u"<br>"_qs + next.m_html);
}

Markup Markup::styled(const QString& style) const {
    return isEmpty() ? *this : Markup(u"<span style=\""_qs + style + u"\">"_qs + m_html + u"</span>"_qs);
}

RichPage::RichPage(const QString& objectName) {
    setObjectName(objectName);
    setOpenLinks(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    document()->setDocumentMargin(pageMargin);
    document()->setDefaultStyleSheet(
        u"p, td { white-space: pre-wrap; line-height: 112% } a { text-decoration: none }"_qs);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& url) {
        // The action may make the page anew, and so end its own life.
        const std::function<void()> action = m_actions.at(url.path().toUInt());
        action();
    });
}

void RichPage::refresh(bool newSubject) {
    if (newSubject) {
        m_opened.clear();
        m_toTop = true;
    }
    rebuild();
}

Markup RichPage::link(const Markup& label, std::function<void()> action) {
    m_actions.push_back(std::move(action));
    return Markup(u"<a href='act:%1' style='color:%2'>"_qs.arg(m_actions.size() - 1).arg(colors().accent.name()) +
                  label.m_html + u"</a>"_qs);
}

Markup RichPage::toggle(const Markup& label, const std::string& key) {
    return link(label, [this, key] {
        if (m_opened.erase(key) == 0) {
            m_opened.insert(key);
        }
        rebuild();
    });
}

void RichPage::addHeading(const Markup& heading, const Markup& aside) {
    m_html +=
        u"<p style='margin-top:%1px; margin-bottom:5px'>"_qs.arg(m_html.isEmpty() ? 0 : 14) +
        (heading.toned(Tone::Muted).strong() + Markup::text(aside.isEmpty() ? "" : "    ") + aside).small().m_html +
        u"</p>"_qs;
}

void RichPage::addParagraph(const Markup& text) {
    m_html += u"<p style='margin-top:0; margin-bottom:6px'>"_qs + text.m_html + u"</p>"_qs;
}

void RichPage::addCard(Tone tone, const Markup& text) {
    m_tables.emplace_back(tone);
    m_html +=
        u"<table width='100%' cellspacing='0' style='margin-top:2px; margin-bottom:6px'><tr><td style='padding:%1px 11px'>"_qs
            .arg(cardPadding) +
        text.m_html + u"</td></tr></table>"_qs;
}

void RichPage::addRows(const Rows& rows, bool valuesAreCode) {
    if (rows.empty()) {
        return;
    }
    m_tables.emplace_back();
    m_html += u"<table width='100%' cellspacing='0'>"_qs;
    for (const auto& [label, value] : rows) {
        m_html += u"<tr><td width='31%' style='padding:2px 8px 2px 0'>"_qs + label.toned(Tone::Muted).m_html +
                  u"</td><td width='69%' style='padding:%1px 0 2px 0'>"_qs.arg(valuesAreCode ? 3 : 2) + value.m_html +
                  u"</td></tr>"_qs;
    }
    m_html += u"</table>"_qs;
}

void RichPage::addStep(Step step, const Markup& text) {
    // The block is known again by its user state when the page is painted.
    m_html += u"<p style='margin-top:3px; margin-bottom:8px; margin-left:%1px; -qt-user-state:%2'>"_qs
                  .arg(step == Step::Member ? 42 : 24)
                  .arg(static_cast<int>(step)) +
              text.m_html + u"</p>"_qs;
}

void RichPage::paintEvent(QPaintEvent* event) {
    {
        QPainter painter(viewport());
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(0, -verticalScrollBar()->value());
        paintCards(painter);
        paintSteps(painter);
    }
    QTextBrowser::paintEvent(event);
}

void RichPage::showEvent(QShowEvent* event) {
    QTextBrowser::showEvent(event);
    rebuild();
}

void RichPage::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        rebuild();
    }
    QTextBrowser::changeEvent(event);
}

void RichPage::rebuild() {
    if (!isVisible()) {
        return;
    }
    m_html.clear();
    m_actions.clear();
    m_tables.clear();
    compose();
    const int scrolled = std::exchange(m_toTop, false) ? 0 : verticalScrollBar()->value();
    // Setting the same text again would drop the reader's selection.
    if (std::exchange(m_shownHtml, m_html) != m_html) {
        setHtml(m_html);
        document()->size();
    }
    verticalScrollBar()->setValue(scrolled);
}

/// Qt's rich text has no rounded corners.
void RichPage::paintCards(QPainter& painter) const {
    const QList<QTextFrame*> frames = document()->rootFrame()->childFrames();
    painter.setPen(Qt::NoPen);
    for (qsizetype index = 0; index < std::min<qsizetype>(frames.size(), std::ssize(m_tables)); ++index) {
        if (const auto tone = m_tables[static_cast<std::size_t>(index)]) {
            const QRectF text =
                document()->documentLayout()->blockBoundingRect(frames[index]->firstCursorPosition().block());
            painter.setBrush(tone == Tone::Neutral ? colors().window : colors().washOf(*tone));
            painter.drawRoundedRect(QRectF(pageMargin, text.top() - cardPadding, viewport()->width() - (2 * pageMargin),
                                           text.height() + (2 * cardPadding)),
                                    7, 7);
        }
    }
}

void RichPage::paintSteps(QPainter& painter) const {
    const double rail = pageMargin + 7;
    std::vector<std::pair<Step, double>> steps;
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (block.userState() >= 0) {
            steps.emplace_back(static_cast<Step>(block.userState()),
                               document()->documentLayout()->blockBoundingRect(block).top() +
                                   (fontMetrics().height() / 2.0));
        }
    }
    if (steps.empty()) {
        return;
    }
    const QPen line(colors().outline, 1.5);
    painter.setPen(line);
    painter.drawLine(QPointF(rail, steps.front().second), QPointF(rail, steps.back().second));
    for (const auto& [step, middle] : steps) {
        const QPointF centre(step == Step::Member ? rail + 21 : rail, middle);
        const double radius = step == Step::Member ? 3.5 : 5;
        painter.setPen(line);
        painter.drawLine(QPointF(rail, middle), centre);
        painter.setPen(QPen(step == Step::Current ? colors().accent : colors().faint, 1.5));
        painter.setBrush(step == Step::Current ? colors().accent : colors().surface);
        painter.drawEllipse(centre, radius, radius);
    }
}

} // namespace qs
