#include "views/widgets/placeholder.h"

#include "views/theme.h"

#include <QPainter>

namespace qs {

constexpr int widestText = 560;

void Placeholder::paint(QPainter& painter, const QRect& area) const {
    constexpr int flags = Qt::AlignHCenter | Qt::TextWordWrap;
    constexpr int discSize = 48;
    const QFont titleFont = scaledFont(1.08, QFont::DemiBold);
    const int width = std::min(area.width() - 32, widestText);
    const int titleHeight = QFontMetrics(titleFont).height() + 6;
    const int detailHeight = QFontMetrics(scaledFont(1)).boundingRect(QRect(0, 0, width, 0), flags, detail).height();
    const bool roomForIcon = area.height() > discSize + titleHeight + detailHeight + 40;
    const int iconHeight = roomForIcon ? discSize + 14 : 0;
    const int top = area.top() + std::max(0, (area.height() - iconHeight - titleHeight - detailHeight) * 4 / 9);
    if (roomForIcon) {
        const QRect disc(area.center().x() - (discSize / 2), top, discSize, discSize);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors().washOf(tone));
        painter.drawEllipse(disc);
        themedIcon(icon, tone).paint(&painter, disc.adjusted(12, 12, -12, -12));
    }
    const QRect text(area.center().x() - (width / 2), top + iconHeight, width, titleHeight + detailHeight);
    painter.setFont(titleFont);
    painter.setPen(colors().text);
    painter.drawText(text, flags, title);
    painter.setFont(scaledFont(1));
    painter.setPen(colors().muted);
    painter.drawText(text.adjusted(0, titleHeight, 0, 0), flags, detail);
}

void PlaceholderView::set(const Placeholder& placeholder) {
    m_placeholder = placeholder;
    setAccessibleName(placeholder.title);
    setAccessibleDescription(placeholder.detail);
    update();
}

QSize PlaceholderView::sizeHint() const {
    return {
        widestText + 32,
        150 + fontMetrics().boundingRect(QRect(0, 0, widestText, 0), Qt::TextWordWrap, m_placeholder.detail).height()};
}

void PlaceholderView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    m_placeholder.paint(painter, rect());
}

} // namespace qs
