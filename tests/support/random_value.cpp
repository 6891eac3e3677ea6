#include "support/random_value.h"

#include "support/laravel.h"

#include <bit>
#include <cmath>

namespace qs::test {

using php::Value;

namespace {

std::string randomText(Dice& dice) {
    std::string text;
    for (int length = dice.below(6); length > 0; --length) {
        text += dice.pick<std::string_view>(
            {"a", "\"", ";", "}", "/", "\\", "\n", {"\0", 1}, "\x7f", "é", "\u2028", "\ufeff", "📚", "12"});
    }
    return text;
}

} // namespace

Value randomValue(Dice& dice, int depth, bool withObjects) {
    switch (dice.below(depth > 0 ? 8 : 6)) {
    case 0:
        return dice.oneIn(3) ? Value() : Value::boolean(dice.oneIn(2));
    case 1:
        return Value::integer(static_cast<std::int64_t>(dice.bits()) >> dice.below(64));
    case 2: {
        const auto real = std::bit_cast<double>(dice.bits());
        return Value::real(std::isfinite(real) ? real : 0.5);
    }
    case 3:
        return Value::real(dice.below(2000) * std::pow(10, dice.below(30) - 10));
    case 4:
    case 5:
        return Value::string(randomText(dice));
    default: {
        Value container = withObjects && dice.oneIn(3) ? Value::object("stdClass") : Value::array();
        const bool list = container.isArray() && dice.oneIn(2);
        for (int count = dice.below(5); count > 0; --count) {
            list ? container.append(randomValue(dice, depth - 1, withObjects))
                 : container.add(cat(count, '-', randomText(dice)), randomValue(dice, depth - 1, withObjects));
        }
        return container;
    }
    }
}

std::string throughPhp(const std::string& expression, const std::string& input) {
    return Process(phpBinary(), {"-r", cat("$in = stream_get_contents(STDIN); echo ", expression, ';')}, {}, input)
        .finish()
        .out;
}

} // namespace qs::test
