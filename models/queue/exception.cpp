#include "queue/exception.h"

#include "base/text.h"
#include "php/value.h"

#include <algorithm>

namespace qs {
namespace {

/// The path of a closure is its source code, which may itself contain " in ".
std::size_t startOfPlace(std::string_view header) {
    for (const std::string_view scheme : {" in laravel-serializable-closure://", " in closure://"}) {
        if (const std::size_t at = header.rfind(scheme); at != notFound) {
            return at;
        }
    }
    const std::size_t absolute = header.rfind(" in /");
    return absolute != notFound && !contains(header.substr(absolute), "\n") ? absolute : header.rfind(" in ");
}

/// "Class: message in file:line", where the message may be missing.
Exception parseHeader(std::string_view header) {
    Exception exception;
    const std::size_t place = startOfPlace(header);
    const std::size_t colon = header.rfind(':');
    if (const auto line = parseInteger(header.substr(colon + 1));
        line && place != notFound && colon != notFound && place < colon) {
        exception.file = header.substr(place + 4, colon - place - 4);
        exception.line = *line;
        header = header.substr(0, place);
    }
    const std::size_t separator = header.find(": ");
    const std::string_view className = header.substr(0, separator);
    if (className.find_first_of(" \n") == notFound && (separator != notFound || !exception.file.empty())) {
        exception.className = className;
        header.remove_prefix(std::min(header.size(), className.size() + 2));
    }
    // PHP adds these words to a TypeError only when it prints it.
    constexpr std::string_view addition = " and defined";
    if (header.ends_with(addition) && contains(header, ", called in ")) {
        header.remove_suffix(addition.size());
    }
    exception.message = header;
    return exception;
}

/// Calls `visit(header, trace)` for each exception, innermost first. The trace starts after its "#0 ".
void forEachThrowable(std::string_view text, const auto& visit) {
    constexpr std::string_view traceMark = "\nStack trace:\n#0 ";
    constexpr std::string_view nextMark = "{main}\n\nNext ";
    while (!text.empty()) {
        const std::size_t trace = text.find(traceMark);
        const std::size_t next = text.find(nextMark, trace);
        visit(text.substr(0, trace),
              trace == notFound ? std::string_view() : text.substr(0, next).substr(trace + traceMark.size()));
        text.remove_prefix(next == notFound ? text.size() : next + nextMark.size());
    }
}

/// "file(line): call", where the file of a closure is its source and has lines and brackets of its own.
Frame parseFrame(std::string_view text) {
    constexpr std::size_t longest = 2000;
    for (std::size_t close = text.find("): "); close < longest * 10; close = text.find("): ", close + 1)) {
        const std::size_t open = text.rfind('(', close);
        if (const auto line = open == notFound ? std::nullopt : parseInteger(text.substr(open + 1, close - open - 1))) {
            return {shortened(text.substr(0, open), longest), *line, shortened(text.substr(close + 3), longest)};
        }
    }
    constexpr std::string_view internal = "[internal function]: ";
    return {.call = shortened(text.substr(text.starts_with(internal) ? internal.size() : 0), longest)};
}

} // namespace

std::string Exception::headline() const {
    const std::string_view name = php::shortClass(className);
    const std::string firstLine = shortened(message.substr(0, message.find('\n')), 300);
    return cat(name, name.empty() || firstLine.empty() ? "" : ": ", firstLine);
}

bool Frame::isVendor() const {
    return file.empty() || contains(file, "/vendor/") || contains(file, "\\vendor\\") ||
           file.starts_with("/usr/share/php/") || file.ends_with("/artisan");
}

std::string Frame::place() const {
    if (contains(file, "closure://")) {
        return cat("(a serialized closure):", line);
    }
    return file.empty() ? "(PHP itself)" : cat(file, ':', line);
}

std::vector<Exception> parseExceptions(std::string_view text) {
    std::vector<Exception> exceptions;
    forEachThrowable(
        text, [&](std::string_view header, std::string_view /*trace*/) { exceptions.push_back(parseHeader(header)); });
    std::ranges::reverse(exceptions);
    return exceptions;
}

std::vector<std::vector<Frame>> parseTraces(std::string_view text) {
    constexpr std::size_t mostFrames = 300;
    std::vector<std::vector<Frame>> traces;
    forEachThrowable(text, [&](std::string_view /*header*/, std::string_view trace) {
        std::vector<Frame>& frames = traces.emplace_back();
        while (!trimmed(trace).empty() && !trace.starts_with("{main}") && frames.size() < mostFrames) {
            const std::string mark = cat("\n#", frames.size() + 1, ' ');
            const std::size_t end = trace.find(mark);
            frames.push_back(parseFrame(trace.substr(0, end)));
            trace.remove_prefix(end == notFound ? trace.size() : end + mark.size());
        }
    });
    std::ranges::reverse(traces);
    return traces;
}

std::string formatException(const Exception& exception) {
    const std::string text = cat(exception.className, exception.message.empty() ? "" : ": ", exception.message, " in ",
                                 exception.file, ':', exception.line, "\nStack trace:\n#0 {main}");
    return toQString(text).remove(QChar::Null).toStdString();
}

} // namespace qs
