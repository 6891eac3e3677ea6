#pragma once

#include "items/cell.h"

#include <QPainter>

namespace qs {

/// Draws a cell inside its padding. `text` is the cell's, or its time in words.
void paintCell(QPainter& painter, const QRect& area, const Cell& cell, const QString& text, Qt::Alignment alignment);

/// A line with a fading fill beneath it.
void paintArea(QPainter& painter, const QPolygonF& line, double baseline, const QColor& color);

} // namespace qs
