#include "views/widgets/time_chart.h"

#include "base/text.h"
#include "base/words.h"
#include "views/widgets/cell_painter.h"

#include <QMouseEvent>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace qs {
namespace {

constexpr int chartMargin = 12;

/// A round number at or above the value, whose half is round too.
double roundCeiling(double value) {
    const double magnitude = std::pow(10, std::floor(std::log10(std::max(value, 1.0))));
    for (const double step : {1.0, 1.2, 1.6, 2.0, 3.0, 4.0, 6.0, 8.0}) {
        if (step * magnitude >= value && std::fmod(std::round(step * magnitude * 10), 20) == 0) {
            return step * magnitude;
        }
    }
    return 10 * magnitude;
}

QString axisText(double value) {
    if (value >= 1e6) {
        return toQString(words::rate(value / 1e6) + "M");
    }
    return toQString(value >= 1e4 ? words::rate(value / 1e3) + "k" : words::rate(value));
}

} // namespace

QPointF TimeChart::Scale::place(double time, double value) const {
    return {plot.right() - (plot.width() * (newest - time) / seconds),
            plot.bottom() - (plot.height() * value / highest)};
}

TimeChart::TimeChart(const Trend& trend, std::vector<Series> series, QString unit)
    : m_trend(trend), m_series(std::move(series)), m_unit(std::move(unit)) {
    setMouseTracking(true);
    setFont(scaledFont(0.88));
}

TimeChart::Scale TimeChart::measure() const {
    const auto& points = m_trend.points();
    double highest = 0;
    for (const Series& series : m_series) {
        highest = std::max(highest, series.valueAt(std::ranges::max(points, {}, series.valueAt)));
    }
    highest = roundCeiling(highest);
    // The span grows with the history, so that the first seconds are not a sliver.
    const double covered = points.back().time - points.front().time;
    const double seconds = covered <= 30 ? 30 : std::min(Trend::keptSeconds, std::ceil(covered / 60) * 60);
    const int labelWidth = std::max(fontMetrics().horizontalAdvance(axisText(highest)),
                                    fontMetrics().horizontalAdvance(axisText(highest / 2)));
    const int line = fontMetrics().height();
    return {QRectF(rect()).adjusted(chartMargin + labelWidth + 8, (line * 2) + 2, -chartMargin, -line - 9),
            points.back().time, seconds, highest};
}

void TimeChart::paintEvent(QPaintEvent* /*event*/) {
    const auto& points = m_trend.points();
    if (points.empty()) {
        return;
    }
    QPainter painter(this);
    const Scale scale = measure();
    paintGrid(painter, scale);
    const Trend::Point* marked = &points.back();
    if (m_pointerX) {
        marked = &*std::ranges::min_element(points, {}, [&](const Trend::Point& point) {
            return std::abs(scale.place(point.time, 0).x() - *m_pointerX);
        });
        painter.fillRect(QRectF(scale.place(marked->time, 0).x(), scale.plot.top(), 1, scale.plot.height()),
                         colors().faint);
    }
    for (const Series& series : m_series | std::views::reverse) {
        QPolygonF line;
        for (const Trend::Point& point : points) {
            line << scale.place(point.time, series.valueAt(point));
        }
        paintArea(painter, line, scale.plot.bottom(), colors().of(series.tone));
        painter.setPen(QPen(colors().surface, 1.5));
        painter.setBrush(colors().of(series.tone));
        painter.drawEllipse(scale.place(marked->time, series.valueAt(*marked)), 3.5, 3.5);
    }
    paintLegend(painter, *marked,
                m_pointerX ? toQString(words::relative(0, std::llround(scale.newest - marked->time))) : QString());
}

void TimeChart::paintGrid(QPainter& painter, const Scale& scale) const {
    const int line = fontMetrics().height();
    painter.setPen(colors().muted);
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = std::round(scale.place(0, scale.highest * share).y());
        painter.fillRect(QRectF(scale.plot.left(), y, scale.plot.width(), 1), colors().border);
        painter.drawText(QRectF(0, y - line, scale.plot.left() - 8, 2 * line), Qt::AlignRight | Qt::AlignVCenter,
                         axisText(scale.highest * share));
    }
    const QRectF axis(scale.plot.left(), scale.plot.bottom() + 5, scale.plot.width(), line);
    painter.drawText(axis, Qt::AlignLeft, toQString(words::relative(0, std::llround(scale.seconds))));
    painter.drawText(axis, Qt::AlignRight, u"now"_qs);
}

void TimeChart::paintLegend(QPainter& painter, const Trend::Point& point, const QString& age) const {
    QRect rest(chartMargin, 0, width() - (2 * chartMargin), fontMetrics().height() + 2);
    const auto write = [&](const QString& text, const QColor& color, int gap) {
        painter.setPen(color);
        painter.drawText(rest, Qt::AlignVCenter, text);
        rest.setLeft(rest.left() + fontMetrics().horizontalAdvance(text) + gap);
    };
    for (const Series& series : m_series) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors().of(series.tone));
        painter.drawEllipse(QPointF(rest.left() + 3.5, rest.center().y() + 1), 3.5, 3.5);
        rest.setLeft(rest.left() + 12);
        write(series.name, colors().muted, 4);
        write(toQString(words::rate(series.valueAt(point))) + m_unit, colors().text, 12);
    }
    if (!age.isEmpty()) {
        const QRect label(0, height() - fontMetrics().height() - 4, width(), fontMetrics().height());
        painter.setPen(colors().text);
        painter.drawText(label, Qt::AlignCenter, age);
    }
}

void TimeChart::mouseMoveEvent(QMouseEvent* event) {
    m_pointerX = event->position().x();
    update();
}

void TimeChart::leaveEvent(QEvent* /*event*/) {
    m_pointerX.reset();
    update();
}

} // namespace qs
