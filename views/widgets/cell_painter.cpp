#include "views/widgets/cell_painter.h"

#include "views/theme.h"
#include "views/widgets/basics.h"

#include <QPainterPath>

#include <algorithm>
#include <array>
#include <numeric>

namespace qs {
namespace {

bool isTall(const QPainter& painter, const QRect& area) {
    return area.height() > 2 * (painter.fontMetrics().height() + 4);
}

/// Returns the width used.
int paintElided(QPainter& painter, const QRect& area, const QString& text, Qt::Alignment alignment) {
    // Shaping is the cost of a frame, and far less than this fits in a cell.
    const QString shown =
        painter.fontMetrics().elidedText(text.left((area.width() / 3) + 2), Qt::ElideRight, area.width());
    QRect used;
    painter.drawText(area, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine, shown, &used);
    return used.width();
}

void paintText(QPainter& painter, const QRect& area, const Cell& cell, const QString& text, Qt::Alignment alignment) {
    QFont font = painter.font();
    font.setWeight(cell.style == Cell::Style::Strong ? QFont::Medium : QFont::Normal);
    painter.setFont(font);
    painter.setPen(colors().of(cell.tone));
    const int line = painter.fontMetrics().height();
    QRect detailArea = area;
    if (isTall(painter, area) && !text.isEmpty() && !cell.detail.isEmpty()) {
        paintElided(painter, QRect(area.left(), area.center().y() - line, area.width(), line), text, alignment);
        detailArea = QRect(area.left(), area.center().y() + 2, area.width(), line);
    } else if (!text.isEmpty()) {
        detailArea.setLeft(area.left() + paintElided(painter, area, text, alignment) + 9);
    }
    if (!cell.detail.isEmpty() && detailArea.width() > 24) {
        font.setWeight(QFont::Normal);
        painter.setFont(font);
        painter.setPen(colors().muted);
        paintElided(painter, detailArea, cell.detail, Qt::AlignLeft);
    }
}

void paintSparkline(QPainter& painter, const QRect& area, const Cell& cell) {
    if (cell.values.empty()) {
        return;
    }
    const QRectF plot = QRectF(area).adjusted(0, 7, 0, -7);
    // The headroom puts a steady queue at half height, where it reads as a line and not as a full bar.
    const double highest = std::max(1.0, std::ranges::max(cell.values) + std::ranges::min(cell.values));
    const std::size_t last = std::max<std::size_t>(cell.values.size() - 1, 1);
    QPolygonF line;
    for (std::size_t index = 0; index <= last; ++index) {
        const double value = cell.values[std::min(index, cell.values.size() - 1)];
        line << QPointF(plot.left() + (plot.width() * static_cast<double>(index) / static_cast<double>(last)),
                        plot.bottom() - (plot.height() * value / highest));
    }
    paintArea(painter, line, plot.bottom(), colors().of(cell.tone));
}

void paintBars(QPainter& painter, const QRect& area, const Cell& cell) {
    const QRectF plot(area.left(), area.center().y() - 11, area.width(), 22);
    const double step = plot.width() / static_cast<double>(cell.values.size());
    const double highest = std::max(1.0, std::ranges::max(cell.values));
    for (double left = plot.left(); const double value : cell.values) {
        // One failure beside thousands must still show.
        const double height = value > 0 ? std::max(3.0, plot.height() * value / highest) : 1;
        painter.fillRect(QRectF(left, plot.bottom() - height, std::max(1.0, std::floor(step) - 1), height).toRect(),
                         value > 0 ? colors().of(cell.tone) : colors().outline);
        left += std::max(2.0, std::floor(step));
    }
}

void paintProgress(QPainter& painter, const QRect& area, const Cell& cell) {
    const int line = painter.fontMetrics().height();
    const int labelWidth = painter.fontMetrics().horizontalAdvance(u"100%"_qs) + 10;
    QRectF bar(area.left(), area.center().y() - 3, std::max(0, area.width() - labelWidth), 8);
    QRect labelArea = area;
    if (isTall(painter, area)) {
        labelArea = QRect(area.left(), area.center().y() - line + 1, area.width(), line);
        bar = QRectF(area.left(), area.center().y() + 6, area.width(), 8);
        painter.setPen(colors().text);
        paintElided(painter, labelArea.adjusted(0, 0, -labelWidth, 0), cell.detail, Qt::AlignLeft);
    }
    painter.setPen(colors().muted);
    painter.drawText(labelArea, Qt::AlignRight | Qt::AlignVCenter, cell.text);
    QPainterPath shape;
    shape.addRoundedRect(bar, 4, 4);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillPath(shape, colors().outline);
    const double total = std::accumulate(cell.values.begin(), cell.values.end(), 0.0);
    if (total <= 0) {
        return;
    }
    // One failure among thousands must still show.
    const double failed = cell.values[1] > 0 ? std::max(4.0, bar.width() * cell.values[1] / total) : 0;
    const double done = std::min(bar.width() * cell.values[0] / total, bar.width() - failed);
    for (const auto& [left, width, color] :
         {std::tuple{bar.left(), done, cell.tone == Tone::Warning ? colors().warning : colors().good},
          std::tuple{bar.left() + done, failed, colors().bad}}) {
        painter.setClipRect(QRectF(left, area.top(), width, area.height()));
        painter.fillPath(shape, color);
    }
}

} // namespace

void paintCell(QPainter& painter, const QRect& area, const Cell& cell, const QString& text, Qt::Alignment alignment) {
    switch (cell.style) {
    case Cell::Style::Pill:
        return paintPill(painter, area, text, cell.tone);
    case Cell::Style::Sparkline:
        return paintSparkline(painter, area, cell);
    case Cell::Style::Bars:
        return paintBars(painter, area, cell);
    case Cell::Style::Progress:
        return paintProgress(painter, area, cell);
    default:
        return paintText(painter, area, cell, text, alignment);
    }
}

void paintArea(QPainter& painter, const QPolygonF& line, double baseline, const QColor& color) {
    QColor top = color;
    QColor bottom = color;
    top.setAlphaF(0.2F);
    bottom.setAlphaF(0.02F);
    QLinearGradient fade(0, line.boundingRect().top(), 0, baseline);
    fade.setStops({{0, top}, {1, bottom}});
    painter.setPen(Qt::NoPen);
    painter.setBrush(fade);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.drawPolygon(QPolygonF(line) << QPointF(line.last().x(), baseline) << QPointF(line.first().x(), baseline));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::BevelJoin));
    painter.drawPolyline(line);
}

} // namespace qs
