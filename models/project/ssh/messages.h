#pragma once

#include "project/prompt.h"

/// What ssh says, read.
namespace qs::ssh {

struct Failure {
    std::string message;
    std::string advice;
    /// Trying again would not help, and may get this machine banned.
    bool isFinal = false;
};

/// From the standard error of an ssh that has ended.
Failure failureIn(std::string_view errors, const std::string& host);

/// Why the far side last refused a forwarded connection; empty when it has refused none.
std::string refusalIn(std::string_view errors);

Inquiry inquiryFor(std::string_view question, const std::string& host);
/// Whether its answer will be right next time too. A one-time code is not.
bool isLasting(std::string_view question);

} // namespace qs::ssh
