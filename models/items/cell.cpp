#include "items/cell.h"

#include "base/text.h"
#include "base/words.h"

#include <array>

namespace qs {

Tone toneOf(JobState state) {
    constexpr std::array tones{Tone::Ready, Tone::Waiting, Tone::Active, Tone::Warning, Tone::Bad};
    return tones.at(static_cast<std::size_t>(state));
}

Tone toneOf(BatchState state) {
    constexpr std::array tones{Tone::Active, Tone::Good, Tone::Warning, Tone::Bad, Tone::Muted, Tone::Bad, Tone::Bad};
    return tones.at(static_cast<std::size_t>(state));
}

Tone toneOf(WorkerEvent::Kind kind) {
    constexpr std::array tones{Tone::Good, Tone::Waiting, Tone::Bad, Tone::Warning, Tone::Warning, Tone::Muted};
    return tones.at(static_cast<std::size_t>(kind));
}

QString displayText(std::string_view bytes) {
    return toQString(printable(shortened(bytes, 1000)));
}

QString plainTooltip(const QString& text) {
    return text.isEmpty() ? text : u"<p style='white-space:pre-wrap'>%1</p>"_qs.arg(text.toHtmlEscaped());
}

Cell Cell::plain(std::string_view bytes, Tone tone) {
    return {.tone = tone, .text = displayText(bytes)};
}

Cell Cell::strong(std::string_view bytes, std::string_view tooltip) {
    return {.style = Style::Strong, .text = displayText(bytes), .tooltip = displayText(tooltip)};
}

Cell Cell::pill(std::string_view word, Tone tone) {
    return {.style = Style::Pill, .tone = tone, .text = displayText(word)};
}

Cell Cell::count(std::int64_t value, Tone tone) {
    return {.tone = value == 0 ? Tone::Muted : tone,
            .text = toQString(words::number(value)),
            .number = static_cast<double>(value)};
}

Cell Cell::time(std::optional<UnixTime> time) {
    return time ? Cell{.style = Style::Time, .tone = Tone::Muted, .number = static_cast<double>(*time)} : Cell();
}

Row Row::about(std::string subject, std::vector<Cell> cells) {
    const auto key = static_cast<RowKey>(std::hash<std::string>()(subject));
    return {key, std::move(cells), std::move(subject)};
}

} // namespace qs
