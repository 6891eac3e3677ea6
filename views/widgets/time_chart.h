#pragma once

#include "monitor/timeline.h"
#include "views/theme.h"

#include <QWidget>

namespace qs {

/// A live line chart of a Timeline, with the values under the pointer.
class TimeChart : public QWidget {
public:
    struct Series {
        QString name;
        Tone tone;
        double Sample::* figure;
    };

    enum class Shows { Counts, Rates };

    TimeChart(const QString& title, const Timeline& timeline, std::vector<Series> series, Shows shows);

    /// A position in chartRanges.
    void setRange(std::size_t range);
    void refresh();
    QSize minimumSizeHint() const override { return {160, 120}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Step {
        UnixTime start;
        const Sample* sample;
    };
    /// Steps with no gap between them.
    using Stretch = std::vector<Step>;

    /// How samples become pixels.
    struct Scale {
        QRectF plot;
        UnixTime now;
        Seconds seconds;
        double highest;

        QPointF place(UnixTime time, double value) const;
        UnixTime timeAt(double x) const;
    };

    std::vector<Stretch> stretches(UnixTime now) const;
    double valueOf(const Series& series, const Sample& sample) const;
    double highestOf(const Series& series, const std::vector<Stretch>& watched) const;
    /// Null over a gap.
    static const Step* stepNear(const Scale& scale, const std::vector<Stretch>& watched, double x);
    QString valueText(double value) const;
    Scale measure(const std::vector<Stretch>& watched, UnixTime now) const;
    static void paintGaps(QPainter& painter, const Scale& scale, const std::vector<Stretch>& watched);
    void paintGrid(QPainter& painter, const Scale& scale) const;
    void paintTime(QPainter& painter, const Scale& scale, UnixTime time) const;
    void paintLegend(QPainter& painter, const Sample* sample) const;

    const Timeline& m_timeline;
    std::vector<Series> m_series;
    Shows m_shows;
    std::size_t m_range = 0;
    /// It differs whenever the chart would look different.
    QString m_picture;
    std::optional<double> m_pointerX;
};

} // namespace qs
