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

} // namespace

std::string Exception::headline() const {
    const std::string_view name = php::shortClass(className);
    const std::string firstLine = shortened(message.substr(0, message.find('\n')), 300);
    return cat(name, name.empty() || firstLine.empty() ? "" : ": ", firstLine);
}

std::vector<Exception> parseExceptions(std::string_view text) {
    constexpr std::string_view traceMark = "\nStack trace:\n#0 ";
    constexpr std::string_view nextMark = "{main}\n\nNext ";
    std::vector<Exception> exceptions;
    while (!text.empty()) {
        const std::size_t trace = text.find(traceMark);
        exceptions.push_back(parseHeader(text.substr(0, trace)));
        const std::size_t next = text.find(nextMark, trace);
        text.remove_prefix(next == notFound ? text.size() : next + nextMark.size());
    }
    std::ranges::reverse(exceptions);
    return exceptions;
}

std::string formatException(const Exception& exception) {
    const std::string text = cat(exception.className, exception.message.empty() ? "" : ": ", exception.message, " in ",
                                 exception.file, ':', exception.line, "\nStack trace:\n#0 {main}");
    return toQString(text).remove(QChar::Null).toStdString();
}

} // namespace qs
