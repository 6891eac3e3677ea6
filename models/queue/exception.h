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

/// That same form, for the `exception` column.
std::string formatException(const Exception& exception);

} // namespace qs
