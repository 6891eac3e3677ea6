#pragma once

#include "php/value.h"

#include <stop_token>

namespace qs {

/// A project's own PHP, for what only its code knows. Safe to use from any thread, but never from the GUI's.
class Application {
public:
    virtual ~Application() = default;

    /// What `answer($app, $input)` returns in resources/bridge/QUESTION.php. The first call boots the application,
    /// so none belongs in a transaction. Throws Error.
    virtual php::Value ask(std::string_view question, const php::Value& input, const std::stop_token& stop = {}) = 0;
};

} // namespace qs
