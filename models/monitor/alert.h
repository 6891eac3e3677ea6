#pragma once

#include <string>

namespace qs {

/// The gravest first.
enum class AlertKind { Problem, Cause, Wait, Batch };

constexpr std::size_t alertKindCount = 4;

/// Something that has just happened in a source, and is worth an interruption.
struct Alert {
    AlertKind kind = AlertKind::Problem;
    /// A problem's code, a cause's id, a queue's name or a batch's id.
    std::string subject;
    std::string title;
    std::string detail;
};

} // namespace qs
