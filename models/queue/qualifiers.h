#pragma once

#include "queue/filter.h"

/// The words of the search language, for its parser and for suggestions.
namespace qs {

struct Qualifier {
    std::string_view name;
    Filter::Field field;
    std::string_view hint;
};

std::span<const Qualifier> allQualifiers();
std::vector<Qualifier> qualifiersFor(Filter::Rows rows);
/// All values of `state:` and `kind:`, and examples for `since:` and `attempts:`.
std::vector<std::string> choicesFor(std::string_view qualifier, Filter::Rows rows);

} // namespace qs
