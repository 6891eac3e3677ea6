#pragma once

#include <functional>
#include <optional>
#include <stop_token>
#include <string>

namespace qs {

/// Something that only the user can answer while a source is opened.
struct Inquiry {
    enum class Kind {
        Secret,
        /// Any answer is a yes.
        Consent,
    };

    Kind kind = Kind::Secret;
    std::string title;
    std::string text;
};

/// Waits for the answer, which is empty when the user declines. It may be called on any thread.
using Prompter = std::function<std::optional<std::string>(const Inquiry&, const std::stop_token&)>;

} // namespace qs
