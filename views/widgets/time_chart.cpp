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

struct RateUnit {
    double seconds;
    std::string_view suffix;
};

/// Per second, a few failures in a long step would round to nothing.
RateUnit rateUnitOf(std::size_t range) {
    const Seconds step = chartRanges.at(range).step;
    return step == 1 ? RateUnit{1, "/s"} : step <= 60 ? RateUnit{60, "/min"} : RateUnit{3600, "/h"};
}

QString axisText(double value) {
    if (value >= 1e6) {
        return toQString(words::rate(value / 1e6) + "M");
    }
    return toQString(value >= 1e4 ? words::rate(value / 1e3) + "k" : words::rate(value));
}

} // namespace

QPointF TimeChart::Scale::place(UnixTime time, double value) const {
    const double age = static_cast<double>(std::clamp<Seconds>(now - time, 0, seconds));
    return {plot.right() - (plot.width() * age / static_cast<double>(seconds)),
            plot.bottom() - (plot.height() * value / highest)};
}

UnixTime TimeChart::Scale::timeAt(double x) const {
    return now - std::llround(std::clamp((plot.right() - x) / plot.width(), 0.0, 1.0) * static_cast<double>(seconds));
}

TimeChart::TimeChart(const QString& title, const Timeline& timeline, std::vector<Series> series, Shows shows)
    : m_timeline(timeline), m_series(std::move(series)), m_shows(shows) {
    setAccessibleName(title);
    setMouseTracking(true);
    setFont(scaledFont(0.88));
}

void TimeChart::setRange(std::size_t range) {
    m_range = range;
    refresh();
}

void TimeChart::refresh() {
    if (!isVisible()) {
        return;
    }
    const UnixTime now = systemTime();
    const std::vector<Stretch> watched = stretches(now);
    QStringList peaks;
    QStringList newest;
    for (const Series& series : m_series) {
        peaks << series.name + u' ' + valueText(highestOf(series, watched));
        newest << (watched.empty() ? QString() : valueText(valueOf(series, *watched.back().back().sample)));
    }
    setAccessibleDescription(u"Highest in the last %1: %2. Watched in %3."_qs.arg(
        toQString(chartRanges.at(m_range).name), peaks.join(u", "_qs),
        toQString(words::count(std::ssize(watched), "stretch", "stretches"))));
    // Drawing is most of what an idle window costs, and a long range hardly moves from one second to the next.
    const QString picture =
        accessibleDescription() + newest.join(u' ') + QString::number(now / chartRanges.at(m_range).step);
    if (std::exchange(m_picture, picture) != picture) {
        update();
    }
}

std::vector<TimeChart::Stretch> TimeChart::stretches(UnixTime now) const {
    const ChartRange& range = chartRanges.at(m_range);
    std::vector<Stretch> found;
    for (const auto& [start, sample] : m_timeline.samples(m_range)) {
        if (start < now - range.length || start > now) {
            continue;
        }
        if (found.empty() || found.back().back().start + range.step != start) {
            found.emplace_back();
        }
        found.back().push_back({start, &sample});
    }
    return found;
}

double TimeChart::highestOf(const Series& series, const std::vector<Stretch>& watched) const {
    double highest = 0;
    for (const Step& step : watched | std::views::join) {
        highest = std::max(highest, valueOf(series, *step.sample));
    }
    return highest;
}

double TimeChart::valueOf(const Series& series, const Sample& sample) const {
    return sample.*series.figure * (m_shows == Shows::Rates ? rateUnitOf(m_range).seconds : 1);
}

QString TimeChart::valueText(double value) const {
    return toQString(cat(words::rate(value), m_shows == Shows::Rates ? rateUnitOf(m_range).suffix : ""));
}

TimeChart::Scale TimeChart::measure(const std::vector<Stretch>& watched, UnixTime now) const {
    double highest = 0;
    for (const Series& series : m_series) {
        highest = std::max(highest, highestOf(series, watched));
    }
    highest = roundCeiling(highest);
    Seconds seconds = chartRanges.at(m_range).length;
    if (m_range == 0) {
        // The shortest range grows with its samples, so that the first seconds are not a sliver.
        const Seconds covered = watched.empty() ? 0 : now - watched.front().front().start;
        seconds = covered <= 30 ? 30 : std::min(seconds, (covered + 59) / 60 * 60);
    }
    const int labelWidth = std::max(fontMetrics().horizontalAdvance(axisText(highest)),
                                    fontMetrics().horizontalAdvance(axisText(highest / 2)));
    const int line = fontMetrics().height();
    return {QRectF(rect()).adjusted(chartMargin + labelWidth + 8, (line * 2) + 2, -chartMargin, -line - 9), now,
            seconds, highest};
}

void TimeChart::paintEvent(QPaintEvent* /*event*/) {
    const UnixTime now = systemTime();
    const std::vector<Stretch> watched = stretches(now);
    const Scale scale = measure(watched, now);
    QPainter painter(this);
    paintGaps(painter, scale, watched);
    paintGrid(painter, scale);
    const Step* marked = m_pointerX        ? stepNear(scale, watched, *m_pointerX)
                         : watched.empty() ? nullptr
                                           : &watched.back().back();
    if (m_pointerX) {
        const UnixTime time = marked ? marked->start : scale.timeAt(*m_pointerX);
        painter.fillRect(QRectF(scale.place(time, 0).x(), scale.plot.top(), 1, scale.plot.height()), colors().faint);
        paintTime(painter, scale, time);
    }
    for (const Series& series : m_series | std::views::reverse) {
        for (const Stretch& stretch : watched) {
            QPolygonF line;
            for (const Step& step : stretch) {
                line << scale.place(step.start, valueOf(series, *step.sample));
            }
            // A single step would have no length.
            line << line.last() + QPointF(0.5, 0);
            paintArea(painter, line, scale.plot.bottom(), colors().of(series.tone));
        }
        if (marked) {
            painter.setPen(QPen(colors().surface, 1.5));
            painter.setBrush(colors().of(series.tone));
            painter.drawEllipse(scale.place(marked->start, valueOf(series, *marked->sample)), 3.5, 3.5);
        }
    }
    paintLegend(painter, marked ? marked->sample : nullptr);
}

const TimeChart::Step* TimeChart::stepNear(const Scale& scale, const std::vector<Stretch>& watched, double x) {
    const Step* nearest = nullptr;
    double reach = 8;
    x = std::max(scale.plot.left(), std::min(x, scale.plot.right()));
    for (const Step& step : watched | std::views::join) {
        if (const double distance = std::abs(scale.place(step.start, 0).x() - x); distance < reach) {
            reach = distance;
            nearest = &step;
        }
    }
    return nearest;
}

/// Hatched, so that no data is never taken for no jobs. The time before the first sample is left blank.
void TimeChart::paintGaps(QPainter& painter, const Scale& scale, const std::vector<Stretch>& watched) {
    for (std::size_t index = 1; index < watched.size(); ++index) {
        const QRectF gap(scale.place(watched[index - 1].back().start, scale.highest),
                         scale.place(watched[index].front().start, 0));
        painter.fillRect(gap, QBrush(colors().outline, Qt::BDiagPattern));
    }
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
    if (m_pointerX) {
        return;
    }
    const QRectF axis(scale.plot.left(), scale.plot.bottom() + 5, scale.plot.width(), line);
    painter.drawText(axis, Qt::AlignLeft, toQString(words::relative(0, scale.seconds)));
    painter.drawText(axis, Qt::AlignRight, u"now"_qs);
}

void TimeChart::paintTime(QPainter& painter, const Scale& scale, UnixTime time) const {
    const QString text = toQString(cat(words::relative(time, scale.now), " · ", words::exact(time)));
    painter.setPen(colors().text);
    painter.drawText(QRectF(0, scale.plot.bottom() + 5, width(), fontMetrics().height()), Qt::AlignCenter, text);
}

void TimeChart::paintLegend(QPainter& painter, const Sample* sample) const {
    painter.setRenderHint(QPainter::Antialiasing);
    QRect rest(chartMargin, 0, width() - (2 * chartMargin), fontMetrics().height() + 2);
    const auto write = [&](const QString& text, const QColor& color, int gap) {
        painter.setPen(color);
        painter.drawText(rest, Qt::AlignVCenter, text);
        rest.setLeft(rest.left() + fontMetrics().horizontalAdvance(text) + gap);
    };
    if (!sample) {
        write(u"Not watched"_qs, colors().muted, 0);
        return;
    }
    for (const Series& series : m_series) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors().of(series.tone));
        painter.drawEllipse(QPointF(rest.left() + 3.5, rest.center().y() + 1), 3.5, 3.5);
        rest.setLeft(rest.left() + 12);
        write(series.name, colors().muted, 4);
        write(valueText(valueOf(series, *sample)), colors().text, 12);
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
