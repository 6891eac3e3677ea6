#include "views/inspect/trace_page.h"

#include "base/text.h"
#include "base/words.h"
#include "views/inspect/editor.h"

namespace qs {
namespace {

/// The application's folder on the worker, which every path would otherwise repeat.
std::string_view rootOfTrace(const std::vector<ReportFrame>& frames) {
    for (const ReportFrame& frame : frames) {
        if (const std::size_t vendor = frame.file.find("/vendor/"); vendor != notFound) {
            return std::string_view(frame.file).substr(0, vendor + 1);
        }
    }
    return {};
}

} // namespace

void TracePage::compose() {
    if (!m_reader.report()) {
        return;
    }
    for (int index = 0; const TracedException& exception : m_reader.report()->exceptions) {
        const Tone tone = index == 0 ? Tone::Bad : Tone::Muted;
        if (index > 0) {
            addHeading(Markup::text("Caused by"));
        }
        addCard(tone,
                Markup::text(exception.className).toned(tone).strong().above(Markup::text(exception.message, 20'000)));
        addFrames(exception, cat(index++, ':'));
    }
}

void TracePage::addFrames(const TracedException& exception, const std::string& key) {
    const std::vector<ReportFrame>& frames = exception.frames;
    if (frames.empty()) {
        return;
    }
    const std::string_view root = rootOfTrace(frames);
    addHeading(Markup::text("Stack trace:"),
               Markup::text(words::count(std::ssize(frames), "frame")).toned(Tone::Muted));
    for (auto frame = frames.begin(); frame != frames.end();) {
        // Where it was thrown always shows.
        const auto own =
            frame == frames.begin() ? frame : std::find_if_not(frame, frames.end(), std::mem_fn(&Frame::isVendor));
        if (own == frame) {
            addParagraph(frameMarkup(*frame++, root));
            continue;
        }
        const std::string run = cat(key, frame - frames.begin());
        addParagraph(toggle(
            Markup::text(cat(isOpen(run) ? "▾ " : "▸ ", words::count(own - frame, "vendor frame"))).toned(Tone::Muted),
            run));
        for (; isOpen(run) && frame != own; ++frame) {
            addParagraph(frameMarkup(*frame, root));
        }
        frame = own;
    }
}

Markup TracePage::frameMarkup(const ReportFrame& frame, std::string_view root) {
    const std::string whole = frame.place();
    Markup place = Markup::text(whole.starts_with(root) ? whole.substr(root.size()) : whole);
    place = frame.isVendor() ? place.small() : place.strong();
    if (!frame.localFile.empty()) {
        place = link(place, [this, frame] { openInEditor(this, frame.localFile, frame.line); });
    }
    return place.above(Markup::text(frame.call, 400).toned(Tone::Muted).code());
}

} // namespace qs
