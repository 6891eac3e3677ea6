#include "views/connect/source_row.h"

#include "views/connect/source_look.h"
#include "views/theme.h"
#include "views/widgets/basics.h"

#include <QKeyEvent>
#include <QPainter>

namespace qs {

SourceRow::SourceRow(const SourceRequest& request)
    : m_location(displayText(request.location)), m_readOnly(request.readOnly) {
    setAccessibleName(titleOfSource(request));
    setAccessibleDescription(m_readOnly ? m_location + u", read-only"_qs : m_location);
    setObjectName(u"open "_qs + accessibleName());
    setToolTip(plainTooltip(m_location));
    setIcon(iconOfSource(request));
    setFocusPolicy(Qt::TabFocus);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setFixedHeight((fontMetrics().height() * 2) + 16);
}

void SourceRow::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(hasFocus() ? QPen(colors().accent) : Qt::NoPen);
    painter.setBrush(underMouse() ? colors().hover : QColor(Qt::transparent));
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    icon().paint(&painter, QRect(8, (height() - 20) / 2, 20, 20));
    QRect area = rect().adjusted(40, 7, -8, -7);
    if (m_readOnly) {
        const QString word = u"read-only"_qs;
        area.setRight(area.right() - pillWidth(word) - 8);
        paintPill(painter, QRect(area.right() + 8, 0, pillWidth(word), height()), word, Tone::Muted);
    }
    painter.setFont(scaledFont(1, QFont::DemiBold));
    painter.setPen(colors().text);
    painter.drawText(area, Qt::AlignTop,
                     painter.fontMetrics().elidedText(accessibleName(), Qt::ElideRight, area.width()));
    painter.setFont(scaledFont(0.92));
    painter.setPen(colors().muted);
    painter.drawText(area, Qt::AlignBottom,
                     painter.fontMetrics().elidedText(m_location, Qt::ElideMiddle, area.width()));
}

void SourceRow::keyPressEvent(QKeyEvent* event) {
    event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter ? click() : QAbstractButton::keyPressEvent(event);
}

} // namespace qs
