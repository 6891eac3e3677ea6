#pragma once

#include "php/value.h"

namespace qs::php {

enum class JsonSource {
    /// Exactly what json_decode() accepts.
    Machine,
    /// Written by a person: comments are allowed, and a repeated key is refused.
    Person,
};

/// As `json_decode($text, true)`. Throws Error, naming the line, the column and the cause.
Value decodeJson(std::string_view text, JsonSource source = JsonSource::Machine);

/// Writes JSON piece by piece; it places the commas.
class JsonWriter {
public:
    enum class Escapes {
        /// Only what JSON needs, and what a terminal would act on.
        Minimal,
        /// json_encode() with JSON_UNESCAPED_UNICODE, as at dispatch.
        Slashes,
        /// json_encode() with no flags, as in queue:retry.
        SlashesAndUnicode,
    };

    explicit JsonWriter(Escapes escapes = Escapes::Minimal) : m_escapes(escapes) {}

    JsonWriter& beginObject() { return open('{'); }
    JsonWriter& endObject() { return close('}'); }
    JsonWriter& beginList() { return open('['); }
    JsonWriter& endList() { return close(']'); }
    JsonWriter& key(std::string_view name);

    JsonWriter& null() { return literal("null"); }
    JsonWriter& boolean(bool value) { return literal(value ? "true" : "false"); }
    JsonWriter& integer(std::optional<std::int64_t> value);
    JsonWriter& real(double value);
    /// Bytes that are not UTF-8 become U+FFFD.
    JsonWriter& string(std::string_view text);
    JsonWriter& stringOrNull(std::string_view text) { return text.empty() ? null() : string(text); }
    JsonWriter& strings(const std::vector<std::string>& texts);
    /// Scalars and arrays, as json_encode() writes them. Throws Error for anything else.
    JsonWriter& value(const Value& value);

    std::string take();

private:
    JsonWriter& open(char bracket);
    JsonWriter& close(char bracket);
    JsonWriter& literal(std::string_view text);
    void escapeAscii(char byte);
    void escapeWide(std::string_view run);
    void escapeUnit(char16_t unit);

    Escapes m_escapes;
    std::string m_text;
    bool m_needsComma = false;
};

/// What a JsonWriter wrote, with a line for each member.
std::string indentJson(std::string_view compact);

inline std::string encodeJson(const Value& value, JsonWriter::Escapes escapes = JsonWriter::Escapes::Minimal) {
    return JsonWriter(escapes).value(value).take();
}

} // namespace qs::php
