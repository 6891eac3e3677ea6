#include "monitor/job_report.h"

#include "base/text.h"
#include "payload/arguments.h"
#include "payload/closure.h"

namespace qs {
namespace {

/// More backticks than the text has in a row, so that nothing in it can end the code.
std::string fenceFor(std::string_view text, std::size_t least) {
    std::size_t run = 0;
    for (const char byte : text) {
        run = byte == '`' ? run + 1 : 0;
        least = std::max(least, run + 1);
    }
    std::string fence(least, '`');
    return fence;
}

std::string codeSpan(std::string_view bytes) {
    const std::string text = printable(bytes);
    const std::string fence = fenceFor(text, 1);
    const char* gap = fence.size() > 1 || text.empty() ? " " : "";
    return cat(fence, gap, text, gap, fence);
}

std::string codeBlock(std::string_view language, std::string_view bytes) {
    constexpr std::size_t longest = 30'000;
    const std::string text = printable(shortened(trimmed(bytes), longest), Lines::Keep);
    const std::string fence = fenceFor(text, 3);
    return cat(fence, language, '\n', text, '\n', fence, '\n');
}

std::string exceptionMarkdown(const TracedException& exception) {
    std::string text = cat(exception.className, exception.className.empty() ? "" : ": ", exception.message, '\n');
    for (const ReportFrame& frame : exception.frames) {
        if (!frame.isVendor() || &frame == exception.frames.data()) {
            text += cat("  at ", frame.place(), ' ', frame.call, '\n');
        }
    }
    return codeBlock("text", text);
}

} // namespace

std::string reportMarkdown(const JobReport& report) {
    const Inspection& inspection = *report.inspection;
    std::string text =
        cat("## ", codeSpan(report.title), report.state ? cat(" (", nameOf(*report.state), ')') : "", "\n\n");
    for (const Fact& fact : report.facts) {
        text += cat("- **", fact.label, "** ", codeSpan(fact.value), '\n');
    }
    for (const FetchedModel& model : report.models) {
        text += cat("- **Model** ", codeSpan(model.reference.label()), ": ", nameOf(model.presence), '\n');
    }
    for (const ChainLink& link : inspection.chain) {
        text += cat(link.inBatch ? "  - " : "- **Then** ", codeSpan(link.name), '\n');
    }
    for (const TracedException& exception : report.exceptions) {
        text += cat("\n### ", &exception == report.exceptions.data() ? "Exception" : "Caused by", "\n\n",
                    exceptionMarkdown(exception));
    }
    if (!inspection.data.isNull()) {
        text += "\n### Data\n\n" + codeBlock("text", outlineValue(inspection.data));
    }
    for (const ClosureSource& source : inspection.closures) {
        text += cat("\n### Closure ", codeSpan(source.path), "\n\n",
                    codeBlock("php", dedented((*source.closure)["code"].text)));
    }
    if (!inspection.context.isNull()) {
        text += "\n### Context\n\n" + codeBlock("text", outlineValue(inspection.context));
    }
    for (const Note& note : report.notes()) {
        text += cat("\n### Note: ", note.code, "\n\n", codeBlock("text", note.message()));
    }
    return text;
}

} // namespace qs
