#pragma once

#include "php/value.h"

/// Reading that never gives up. What it returns is for showing, and must never be run or written back.
namespace qs::php {

struct Damage {
    std::size_t offset = 0;
    /// "it is cut short"
    std::string cause;

    bool isPastLimit() const { return cause.find("than the limit of") != std::string::npos; }
};

struct Salvage {
    /// All that comes before the damage; null past a limit.
    Value value;
    /// A sentence for each kind of fault that had only one reading.
    std::vector<std::string> repairs;
    std::optional<Damage> damage;
};

/// It starts as a serialized array or object does.
bool looksSerialized(std::string_view text);

Salvage salvageSerialized(std::string_view bytes);
Salvage salvageJson(std::string_view text);

} // namespace qs::php
