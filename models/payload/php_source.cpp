#include "payload/php_source.h"

#include "base/text.h"
#include "payload/closure.h"
#include "payload/command.h"
#include "payload/shapes.h"

#include <QRegularExpression>

#include <limits>

namespace qs {
namespace {

/// Only such a name is written as code.
bool isPhpName(std::string_view name) {
    static const QRegularExpression form(uR"(\A[A-Za-z_]\w*+(?:\\[A-Za-z_]\w*+)*+\z)"_qs);
    return name.size() < 500 && toQString(name).contains(form);
}

std::string phpString(std::string_view bytes) {
    const bool plain = isUtf8(bytes) && printable(bytes) == bytes;
    const char quote = plain ? '\'' : '"';
    std::string text(1, quote);
    for (const char byte : bytes) {
        if (byte == quote || byte == '\\' || (!plain && byte == '$')) {
            text.append({'\\', byte});
        } else if (!plain && (byte < ' ' || byte > '~')) {
            text += byte == '\n' ? "\\n" : "\\x" + QByteArray(1, byte).toHex().toStdString();
        } else {
            text += byte;
        }
    }
    return text + quote;
}

class PhpSourceWriter {
public:
    explicit PhpSourceWriter(const php::Value& root) : m_unfolding(root) { write(root, 0); }

    std::string text;

private:
    void write(const php::Value& stored, std::size_t depth) {
        const Unfolding::Step step(m_unfolding, stored);
        const php::Value& value = step.value();
        if (!step.mayEnter()) {
            text += "null /* refers to a value above */";
        } else if (value.isArray()) {
            writeEntries(value, depth);
        } else if (value.isObject() || value.type == php::Type::Custom) {
            writeObject(value, depth);
        } else {
            text += scalar(value);
        }
    }

    static std::string scalar(const php::Value& value) {
        switch (value.type) {
        case php::Type::Null:
            return "null";
        case php::Type::Bool:
            return value.isTrue() ? "true" : "false";
        case php::Type::Int:
            return value.number == std::numeric_limits<std::int64_t>::min() ? "PHP_INT_MIN" : cat(value.number);
        case php::Type::Float: {
            const std::string number = *value.toText();
            return number.find_first_of(".N") == notFound ? number + ".0" : number;
        }
        case php::Type::Enum:
            if (const auto parts = split(value.text, ':');
                parts.size() == 2 && isPhpName(parts[0]) && isPhpName(parts[1])) {
                return cat('\\', parts[0], "::", parts[1]);
            }
            [[fallthrough]];
        default:
            return phpString(value.text);
        }
    }

    void writeObject(const php::Value& object, std::size_t depth) {
        const bool named = isPhpName(object.text);
        if (object.text == modelIdentifierClass && isPhpName(object["class"].text)) {
            text += cat('\\', object["class"].text, "::find(");
            write(object["id"], depth);
            text += ')';
        } else if (object.text == closureClass && object["code"].isString()) {
            text += printable(dedented(object["code"].text), Lines::Keep);
        } else if (named && object.find("timezone_type")) {
            text += cat("new \\", object.text, '(', phpString(object["date"].text), ", new \\DateTimeZone(",
                        phpString(object["timezone"].text), "))");
        } else if (&contentsOf(object) != &object) {
            text += "collect(";
            writeEntries(contentsOf(object), depth);
            text += ')';
        } else {
            text += cat(named && object.text != "stdClass" ? cat("/* ", object.text, " */ ") : "", "(object) ");
            writeEntries(object, depth);
        }
    }

    void writeEntries(const php::Value& container, std::size_t depth) {
        const bool list = container.isList();
        text += '[';
        for (const php::Entry& entry : container.entries) {
            text += '\n' + indentation(2 * (depth + 1));
            if (!list) {
                text += (entry.integerKey ? entry.key : phpString(nameIn(container, entry))) + " => ";
            }
            write(entry.value, depth + 1);
            text += ',';
        }
        text += container.entries.empty() ? "]" : cat('\n', indentation(2 * depth), ']');
    }

    Unfolding m_unfolding;
};

} // namespace

std::string phpSourceOf(const php::Value& value) {
    return PhpSourceWriter(value).text;
}

} // namespace qs
