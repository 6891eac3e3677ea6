#pragma once

#include "php/value.h"

namespace qs {

/// The class of an opened closure, which PHP itself can never serialize.
constexpr std::string_view closureClass = "Closure";

/// Any of the forms of laravel/serializable-closure and opis/closure, as an object with "code", "use", and "scope"
/// and "this" if it has them. Empty for any other value. The signature is not checked.
std::optional<php::Value> openClosure(const php::Value& value);

/// Opens every closure in the value, in place.
void openClosures(php::Value& value);

/// Source without the indentation that it had in its file.
std::string dedented(std::string_view code);

} // namespace qs
