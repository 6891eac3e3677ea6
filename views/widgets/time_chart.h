#pragma once

#include "monitor/trend.h"
#include "views/theme.h"

#include <QWidget>

namespace qs {

/// A live line chart of a Trend, with the values under the pointer.
class TimeChart : public QWidget {
public:
    struct Series {
        QString name;
        Tone tone;
        std::function<double(const Trend::Point&)> valueAt;
    };

    /// `unit` follows each value: "/s".
    TimeChart(const Trend& trend, std::vector<Series> series, QString unit);

    QSize minimumSizeHint() const override { return {160, 120}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// How points become pixels.
    struct Scale {
        QRectF plot;
        double newest;
        double seconds;
        double highest;

        QPointF place(double time, double value) const;
    };

    Scale measure() const;
    void paintGrid(QPainter& painter, const Scale& scale) const;
    void paintLegend(QPainter& painter, const Trend::Point& point, const QString& age) const;

    const Trend& m_trend;
    std::vector<Series> m_series;
    QString m_unit;
    std::optional<double> m_pointerX;
};

} // namespace qs
