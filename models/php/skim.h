#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

/// Checks text without building its values, which is most of the cost of reading it. Whatever is unusual counts as
/// doubtful, and is for the full readers to judge.
namespace qs::php {

/// True only when unserialize() would accept it.
bool isPlainlySerialized(std::string_view bytes);

/// Two fields of a JSON object. The text lasts until this thread's next call.
struct SkimmedJson {
    std::optional<std::string_view> text;
    std::optional<std::int64_t> integer;
};

/// The places are JSON pointers. Empty unless decodeJson() would accept it, and the second is missing, null or whole.
std::optional<SkimmedJson> skimJson(std::string_view json, std::string_view textAt, std::string_view integerAt);

} // namespace qs::php
