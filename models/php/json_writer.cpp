#include "php/json.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace qs::php {

JsonWriter& JsonWriter::key(std::string_view name) {
    string(name);
    m_text += ':';
    m_needsComma = false;
    return *this;
}

JsonWriter& JsonWriter::integer(std::optional<std::int64_t> value) {
    return value ? literal(std::to_string(*value)) : null();
}

JsonWriter& JsonWriter::real(double value) {
    std::string text = formatReal(value);
    if (!std::isfinite(value)) {
        return string(text);
    }
    std::ranges::replace(text, 'E', 'e');
    return literal(text);
}

JsonWriter& JsonWriter::string(std::string_view text) {
    const auto isWide = [](unsigned char byte) { return byte >= 0x80; };
    const char phpOnly = m_escapes == Escapes::Minimal ? '\x7f' : '/';
    const auto needsCare = [&](char byte) {
        return static_cast<unsigned char>(byte) < ' ' || isWide(byte) || byte == '"' || byte == '\\' || byte == phpOnly;
    };
    literal("\"");
    for (const char* at = text.begin(); at != text.end();) {
        const char* special = std::find_if(at, text.end(), needsCare);
        m_text.append(at, special);
        at = std::find_if_not(special, text.end(), isWide);
        if (at != special) {
            escapeWide({special, at});
        } else if (at != text.end()) {
            escapeAscii(*at++);
        }
    }
    m_text += '"';
    return *this;
}

JsonWriter& JsonWriter::strings(const std::vector<std::string>& texts) {
    beginList();
    for (const std::string& text : texts) {
        string(text);
    }
    return endList();
}

JsonWriter& JsonWriter::value(const Value& value) {
    switch (value.type) {
    case Type::Null:
        return null();
    case Type::Bool:
        return boolean(value.isTrue());
    case Type::Int:
        return integer(value.number);
    case Type::Float:
        return real(value.toReal());
    case Type::String:
        return string(value.text);
    case Type::Array:
        break;
    default:
        throw Error("A PHP object cannot be written as JSON.");
    }
    const bool list = value.isList();
    open(list ? '[' : '{');
    for (const Entry& entry : value.entries) {
        (list ? *this : key(entry.key)).value(entry.value);
    }
    return close(list ? ']' : '}');
}

std::string JsonWriter::take() {
    m_needsComma = false;
    return std::exchange(m_text, {});
}

JsonWriter& JsonWriter::open(char bracket) {
    literal({&bracket, 1});
    m_needsComma = false;
    return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
    m_text += bracket;
    m_needsComma = true;
    return *this;
}

JsonWriter& JsonWriter::literal(std::string_view text) {
    if (std::exchange(m_needsComma, true)) {
        m_text += ',';
    }
    m_text += text;
    return *this;
}

void JsonWriter::escapeAscii(char byte) {
    constexpr std::string_view plain = "\"\\/\b\f\n\r\t";
    constexpr std::string_view letters = "\"\\/bfnrt";
    if (const std::size_t index = plain.find(byte); index != std::string_view::npos) {
        m_text.append({'\\', letters[index]});
    } else {
        escapeUnit(static_cast<char16_t>(byte));
    }
}

void JsonWriter::escapeWide(std::string_view run) {
    // The padding keeps Qt from dropping a leading byte-order mark.
    const QString padded = toQString(cat(' ', run));
    const QStringView units = QStringView(padded).mid(1);
    const auto mustEscape = [this](QChar character) {
        const char16_t unit = character.unicode();
        return m_escapes == Escapes::SlashesAndUnicode || unit == 0x2028 || unit == 0x2029 ||
               (m_escapes == Escapes::Minimal && unit <= 0x9f);
    };
    for (const QChar* at = units.begin(); at != units.end();) {
        const QChar* special = std::find_if(at, units.end(), mustEscape);
        m_text += QStringView(at, special).toUtf8().toStdString();
        at = special;
        if (at != units.end()) {
            escapeUnit((at++)->unicode());
        }
    }
}

void JsonWriter::escapeUnit(char16_t unit) {
    constexpr std::string_view hex = "0123456789abcdef";
    m_text.append({'\\', 'u', hex[unit >> 12U], hex[(unit >> 8U) & 15U], hex[(unit >> 4U) & 15U], hex[unit & 15U]});
}

std::string indentJson(std::string_view compact) {
    std::string text;
    std::size_t depth = 0;
    bool inString = false;
    for (std::size_t at = 0; at < compact.size(); ++at) {
        const char byte = compact[at];
        const std::string_view pair = compact.substr(at, 2);
        if (inString ? byte == '\\' : pair == "[]" || pair == "{}") {
            text += pair;
            ++at;
        } else if (inString || byte == '"') {
            text += byte;
            inString = inString != (byte == '"');
        } else if (byte == '{' || byte == '[' || byte == ',') {
            text += cat(byte, '\n', indentation(byte == ',' ? depth : ++depth));
        } else if (byte == '}' || byte == ']') {
            text += cat('\n', indentation(--depth), byte);
        } else {
            text.append(1, byte).append(byte == ':' ? " " : "");
        }
    }
    return text;
}

} // namespace qs::php
