#include "payload/pasted.h"

#include "base/text.h"
#include "php/keyring.h"
#include "php/salvage.h"

#include <QRegularExpression>

#include <algorithm>

namespace qs {
namespace {

struct Layer {
    std::string inside;
    std::string_view step;
};

bool startLooksLike(std::string_view text, const QRegularExpression& form) {
    constexpr std::size_t enough = 400;
    return QString::fromLatin1(QByteArrayView(text.substr(0, enough))).contains(form);
}

std::string replacedAll(std::string_view text, std::string_view from, std::string_view to) {
    return QByteArrayView(text).toByteArray().replace(QByteArrayView(from), QByteArrayView(to)).toStdString();
}

/// The escapes of JSON, of C and of mysqldump. Others stay, because class names have backslashes.
std::string unescaped(std::string_view text) {
    std::string json = "\"";
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view pair = text.substr(at, 2);
        if (pair == "\\0" || pair == "\\'") {
            json += pair == "\\0" ? "\\u0000" : "'";
            ++at;
        } else if (text[at] == '\\') {
            json += pair;
            ++at;
        } else {
            json.append(text[at] == '"' ? "\\" : "").append(1, text[at]);
        }
    }
    return php::salvageJson(json).value.text;
}

std::optional<Layer> withoutQuotes(std::string_view text) {
    static const QRegularExpression doubled(uR"(^(\{\s*|[a-zA-Z]:\d+:[^"]*)"
                                            ")"_qs);
    const std::string_view quote =
        text.starts_with("\"\"\"") || text.starts_with("```") ? text.substr(0, 3) : text.substr(0, 1);
    if (quote.empty() || !contains("\"'`", quote.substr(0, 1))) {
        return std::nullopt;
    }
    text.remove_prefix(quote.size());
    if (const std::size_t word = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
        quote == "```" && word != notFound && (text[word] == '\n' || text[word] == '\r')) {
        text.remove_prefix(word);
    }
    // A line of code or of a list ends in one of these. A cut copy has no closing quote.
    if (const std::size_t close = text.rfind(quote);
        close != notFound && text.find_first_not_of(",;)", close + quote.size()) == notFound) {
        text = text.substr(0, close);
    }
    if (quote == "'") {
        static const QRegularExpression escaped(uR"(^[^"]*\\")"_qs);
        static const QRegularExpression exported(uR"re(^\{.*(\\\\\\\\|\\\\")|^[OC]:\d+:"[^"]*\\\\)re"_qs);
        if (!startLooksLike(text, escaped) && startLooksLike(text, exported)) {
            return Layer{
                replacedAll(replacedAll(replacedAll(text, "' . \"\\0\" . '", {"\0", 1}), "\\'", "'"), "\\\\", "\\"),
                "Removed the quotes and escapes of a PHP string."};
        }
        return Layer{replacedAll(text, "''", "'"), "Removed the quotes around it."};
    }
    if (quote == "\"" && startLooksLike(text, doubled)) {
        return Layer{replacedAll(text, "\"\"", "\""), "Removed the quotes of a CSV cell."};
    }
    return Layer{std::string(text), "Removed the quotes around it."};
}

/// A row as a database tool or a cloud console exports it.
std::optional<Layer> columnOfRow(std::string_view text) {
    if ((!text.starts_with('{') && !text.starts_with('[')) ||
        (!contains(text, "\"payload\"") && !contains(text, "\"Body\""))) {
        return std::nullopt;
    }
    const php::Value value = php::salvageJson(text).value;
    const php::Value& rows = value.find("Messages") ? value["Messages"] : value;
    const php::Value& row = rows.isList() && rows.entries.size() == 1 ? rows["0"] : rows;
    const php::Value& column = row.find("Body") ? row["Body"] : row["payload"];
    if (row.find("job") || !column.stringOrEmpty().starts_with('{')) {
        return std::nullopt;
    }
    return Layer{column.text, "Took the payload out of its row."};
}

/// A comment, a log line's start or a table's other columns.
std::optional<Layer> withoutPreamble(std::string_view text) {
    static const QRegularExpression value(uR"(^(\{|\[\s*[\[{"]|[a-zA-Z]:[-\d]|N;))"_qs);
    static const QRegularExpression payload(uR"(\{\s*\\?"(uuid|displayName|job)\\?"\s*:)"_qs);
    constexpr std::size_t longestPreamble = 2000;
    const qsizetype start = QString::fromLatin1(QByteArrayView(text.substr(0, longestPreamble))).indexOf(payload);
    if (start <= 0 || startLooksLike(text, value)) {
        return std::nullopt;
    }
    text.remove_prefix(static_cast<std::size_t>(start));
    // Where it is cut short, the last brace is not its end.
    const bool closed = !php::salvageJson(text.substr(0, text.rfind('}') + 1)).damage;
    return Layer{std::string(closed ? text.substr(0, text.rfind('}') + 1) : text), "Left out the text around it."};
}

std::optional<Layer> peel(std::string_view text) {
    static const QRegularExpression escaped(uR"(^((\{|\[\{?)(\s|\\[nrt])*|[a-zA-Z]:\d+:[^"]*|)\\")"_qs);
    static const QRegularExpression doubledBackslashes(uR"(^\{.*"job":"Illuminate\\\\\\\\Queue)"_qs);
    static const QRegularExpression label(
        uR"re(^[+#]?"?(payload|command|options)"?\s*(=>|[:=|])\s*["'{a-zA-Z]|^(=>?|string\(\d+\)) ")re"_qs);
    if (startLooksLike(text, label)) {
        const std::size_t start = text.starts_with("string(") ? text.find(' ') : text.find_first_of(":=|");
        return Layer{std::string(text.substr(start + (text[start + 1] == '>' ? 2 : 1))),
                     "Removed the label before it."};
    }
    if (auto layer = withoutQuotes(text)) {
        return layer;
    }
    if (startLooksLike(text, escaped)) {
        return Layer{unescaped(text), "Removed a layer of backslash escapes."};
    }
    if (startLooksLike(text, doubledBackslashes)) {
        return Layer{replacedAll(text, "\\\\", "\\"), "Removed a layer of backslash escapes."};
    }
    if (contains(text.substr(0, 100), "“") && !contains(text.substr(0, text.find("“")), "\"")) {
        return Layer{replacedAll(replacedAll(text, "“", "\""), "”", "\""), "Straightened curly quotes."};
    }
    // Batch options on PostgreSQL.
    if (text.starts_with("YTo") || text.starts_with("Tzo")) {
        if (auto bytes = fromBase64(replacedAll(replacedAll(text, "\r", ""), "\n", ""))) {
            return Layer{std::move(*bytes), "Decoded it from base64."};
        }
    }
    const auto column = columnOfRow(text);
    return column ? column : withoutPreamble(text);
}

} // namespace

std::string unwrapPasted(std::string_view text, std::vector<std::string>& steps) {
    constexpr int mostLayers = 8;
    std::string inside(trimmed(text.substr(text.starts_with("\ufeff") ? 3 : 0)));
    for (int count = 0; count < mostLayers; ++count) {
        const auto layer = peel(inside);
        if (!layer) {
            break;
        }
        inside = trimmed(layer->inside);
        if (std::ranges::find(steps, layer->step) == steps.end()) {
            steps.emplace_back(layer->step);
        }
    }
    return php::Keyring::looksEncrypted(inside) ? replacedAll(inside, "\\/", "/") : inside;
}

} // namespace qs
