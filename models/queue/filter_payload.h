#pragma once

#include "queue/filter.h"

namespace qs {

/// In any case, and whether or not accents are composed.
bool containsAnyCase(std::string_view text, const std::string& part);
/// A whole class name, or its last parts.
bool namesClass(std::string_view className, std::string_view wanted);

/// For text, `class:`, `batch:`, `model:` and `arg.`, as if the term were not negated.
bool payloadMatches(const Payload& payload, const Filter::Term& term);

} // namespace qs
