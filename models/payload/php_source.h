#pragma once

#include "php/value.h"

namespace qs {

/// A PHP expression for a test or for tinker. Models become queries, and the application's objects become stdClass.
std::string phpSourceOf(const php::Value& value);

} // namespace qs
