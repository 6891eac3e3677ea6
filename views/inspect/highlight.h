#pragma once

#include "php/value.h"
#include "views/inspect/rich_page.h"

namespace qs {

Markup highlightedPhp(std::string_view code);

/// The colour of a value of that type, wherever values are shown.
Tone toneOf(php::Type type);

} // namespace qs
