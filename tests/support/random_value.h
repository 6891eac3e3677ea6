#pragma once

#include "php/value.h"
#include "support/suite.h"

namespace qs::test {

php::Value randomValue(Dice& dice, int depth, bool withObjects);
/// What real PHP prints for the expression, in which `$in` is the input.
std::string throughPhp(const std::string& expression, const std::string& input);

} // namespace qs::test
