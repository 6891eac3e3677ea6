#include "base/text.h"

#include <QByteArray>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace qs {
namespace {

QByteArray borrowed(std::string_view bytes) {
    return QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(bytes.size()));
}

char16_t harmless(char16_t code, Lines lines) {
    constexpr char16_t controlPictures = 0x2400;
    if (code == u'\n' || code == u'\t') {
        return lines == Lines::Keep ? code : u' ';
    }
    if (code < 0x20) {
        return controlPictures + code;
    }
    const bool control = code >= 0x7f && code <= 0x9f;
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || reorders ? u'\ufffd' : code;
}

} // namespace

bool contains(std::string_view text, std::string_view part) {
    return part.empty() || (!text.empty() && memmem(text.data(), text.size(), part.data(), part.size()) != nullptr);
}

bool isUtf8(std::string_view bytes) {
    return QByteArrayView(bytes).isValidUtf8();
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? std::string_view()
                                           : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (const std::string_view part = trimmed(text.substr(start, end - start)); !part.empty()) {
            parts.emplace_back(part);
        }
        start = end + 1;
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        text.append(&part == parts.data() ? "" : separator).append(part);
    }
    return text;
}

std::string shortened(std::string_view text, std::size_t maxBytes) {
    if (text.size() <= maxBytes) {
        return std::string(text);
    }
    while (maxBytes > 0 && (static_cast<unsigned char>(text[maxBytes]) & 0xc0) == 0x80) {
        --maxBytes;
    }
    return cat(text.substr(0, maxBytes), "…");
}

std::string indentation(std::size_t depth) {
    constexpr std::size_t deepest = 32;
    std::string spaces(2 * std::min(depth, deepest), ' ');
    return spaces;
}

std::string hexDump(std::string_view bytes, std::size_t offset, std::size_t perLine) {
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += perLine) {
        std::string line(bytes.substr(at, perLine));
        const QByteArray hex = borrowed(line).toHex(' ').leftJustified(static_cast<qsizetype>(perLine) * 3);
        std::ranges::replace_if(line, [](char byte) { return byte < ' ' || byte > '~'; }, '.');
        text += cat(QByteArray::number(qulonglong{offset + at}).rightJustified(8).toStdString(), "  ",
                    hex.toStdString(), ' ', line, '\n');
    }
    return text;
}

std::string printable(std::string_view bytes, Lines lines) {
    if (std::ranges::all_of(bytes, [](char byte) { return byte >= ' ' && byte <= '~'; })) {
        return std::string(bytes);
    }
    QString text = toQString(bytes).replace(u"\r\n"_qs, u"\n"_qs);
    for (QChar& character : text) {
        character = harmless(character.unicode(), lines);
    }
    return text.toStdString();
}

std::string shellQuoted(std::string_view word) {
    std::string quoted = "'";
    for (const char character : word) {
        quoted += character == '\'' ? R"('\'')" : cat(character);
    }
    return quoted + '\'';
}

std::string toBase64(std::string_view bytes) {
    return borrowed(bytes).toBase64().toStdString();
}

std::optional<std::string> fromBase64(std::string_view text) {
    const auto result = QByteArray::fromBase64Encoding(borrowed(text), QByteArray::AbortOnBase64DecodingErrors);
    return result ? std::optional(result.decoded.toStdString()) : std::nullopt;
}

} // namespace qs
