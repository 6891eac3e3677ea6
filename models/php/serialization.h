#pragma once

#include "base/error.h"
#include "php/value.h"

namespace qs::php {

/// Arrays and objects may nest this deep, in serialized text and in JSON.
constexpr int maxDepth = 512;
/// One text may hold this many values. Each takes about 120 bytes of memory, however short it is written.
constexpr std::size_t maxValues = 4'000'000;

/// Reads what PHP's serialize() writes. Runs no PHP. Throws Error, naming the offset and the cause.
Value unserialize(std::string_view bytes);

/// Writes what PHP's serialize() would. Throws Error for a reference whose target is not in `value`.
std::string serialize(const Value& value);
/// The bytes that a part of a value takes, even if it refers to other parts.
std::size_t serializedSize(const Value& value);

} // namespace qs::php
