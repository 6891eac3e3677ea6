#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace qs {

struct Exception {
    std::string className;
    std::string message;
    std::string file;
    std::int64_t line = 0;

    /// "RuntimeException: It broke", on one line.
    std::string headline() const;
};

/// Reads PHP's string form of a throwable, outermost exception first. Other text is one exception with no class.
std::vector<Exception> parseExceptions(std::string_view text);

/// One call in a trace.
struct Frame {
    /// Empty for a call made by PHP itself.
    std::string file;
    std::int64_t line = 0;
    std::string call;

    /// Not the application's own code.
    bool isVendor() const;
    /// "file:line"
    std::string place() const;
};

/// The first frames of each of those exceptions, in the same order.
std::vector<std::vector<Frame>> parseTraces(std::string_view text);

/// That same form, for the `exception` column.
std::string formatException(const Exception& exception);

} // namespace qs
