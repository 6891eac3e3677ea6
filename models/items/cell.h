#pragma once

#include "queue/batch.h"
#include "queue/job.h"
#include "worker/worker_status.h"

#include <QString>

#include <any>
#include <vector>

namespace qs {

/// What a colour means. The theme chooses the colour.
enum class Tone { Neutral, Muted, Ready, Waiting, Active, Good, Warning, Bad };

Tone toneOf(JobState state);
Tone toneOf(BatchState state);
Tone toneOf(WorkerEvent::Kind kind);

/// Users' bytes as one line of text that can be drawn safely.
QString displayText(std::string_view bytes);
/// For a tooltip, which Qt would otherwise read as HTML.
QString plainTooltip(const QString& text);

/// One cell of a table, with all that its delegate draws.
struct Cell {
    enum class Style { Text, Strong, Pill, Time, Countdown, TimeOfDay, Sparkline, Bars, Progress };

    Style style = Style::Text;
    Tone tone = Tone::Neutral;
    QString text;
    /// Drawn muted, after the text, or below it in a tall row.
    QString detail;
    QString tooltip;
    /// What a column of numbers sorts by; the time, for Time, Countdown and TimeOfDay.
    std::optional<double> number;
    /// The points of a Sparkline or of Bars; done, failed and waiting for Progress.
    std::vector<double> values;

    static Cell plain(std::string_view bytes, Tone tone = Tone::Neutral);
    static Cell strong(std::string_view bytes, std::string_view tooltip = {});
    static Cell pill(std::string_view word, Tone tone);
    /// Zero is drawn muted.
    static Cell count(std::int64_t value, Tone tone = Tone::Neutral);
    static Cell time(std::optional<UnixTime> time);
};

using RowKey = std::int64_t;

struct Row {
    RowKey key = 0;
    std::vector<Cell> cells;
    /// What the row stands for, when its key is only a hash of that: a queue's name, a batch's id.
    std::string subject;
    /// The thing itself, for a page that acts on it.
    std::any item;

    static Row about(std::string subject, std::vector<Cell> cells);
};

} // namespace qs
