#include "payload/closure.h"

#include "base/text.h"
#include "php/salvage.h"

#include <algorithm>

namespace qs {
namespace {

/// Each level is read out of a string of the level above, and so costs its size again.
constexpr int deepestClosure = 8;

bool holdsClosure(const php::Value& value) {
    return (value.isObject() || value.type == php::Type::Custom) &&
           (value.text.ends_with("SerializableClosure") || contains(value.text, "SerializableClosure\\Serializers\\"));
}

/// Opis signs with "@HASH." before the fields, or in older releases wraps them in JSON.
php::Value opisFields(std::string_view body) {
    if (body.starts_with("@{")) {
        return php::salvageSerialized(php::salvageJson(body.substr(1)).value["closure"].text).value;
    }
    return php::salvageSerialized(body.substr(body.starts_with('@') ? body.find('.') + 1 : 0)).value;
}

std::optional<php::Value> closureFrom(const php::Value& holder, int levelsLeft) {
    if (levelsLeft == 0) {
        return std::nullopt;
    }
    if (holder["function"].isString()) {
        php::Value closure = php::Value::object(std::string(closureClass));
        closure.add("code", holder["function"])
            .add("use", holder["use"].isNull() ? php::Value::array() : holder["use"]);
        for (const char* name : {"scope", "this"}) {
            if (!holder[name].isNull()) {
                closure.add(name, holder[name]);
            }
        }
        return closure;
    }
    if (holder.type == php::Type::Custom) {
        return holder.find("raw") ? closureFrom(opisFields(holder["raw"].text), levelsLeft - 1)
                                  : closureFrom(holder["serialized"], levelsLeft - 1);
    }
    const php::Value& inner = holder["serializable"];
    return inner.isString() ? closureFrom(php::salvageSerialized(inner.text).value, levelsLeft - 1)
                            : closureFrom(inner, levelsLeft - 1);
}

void openClosuresIn(php::Value& value, int levelsLeft) {
    if (auto closure = openClosure(value)) {
        value = std::move(*closure);
        --levelsLeft;
    } else if (holdsClosure(value)) {
        return;
    }
    for (php::Entry& entry : value.entries) {
        if (levelsLeft > 0) {
            openClosuresIn(entry.value, levelsLeft);
        }
    }
}

} // namespace

std::optional<php::Value> openClosure(const php::Value& value) {
    constexpr int layersOfWrapping = 4;
    auto closure = holdsClosure(value) ? closureFrom(value, layersOfWrapping) : std::nullopt;
    if (closure) {
        closure->identity = value.identity;
    }
    return closure;
}

void openClosures(php::Value& value) {
    openClosuresIn(value, deepestClosure);
}

std::string dedented(std::string_view code) {
    std::size_t common = notFound;
    for (std::size_t at = code.find('\n'); at != notFound; at = code.find('\n', at + 1)) {
        if (const std::size_t word = code.find_first_not_of(" \t", at + 1);
            word != notFound && code[word] != '\n' && code[word] != '\r') {
            common = std::min(common, word - at - 1);
        }
    }
    std::string text;
    for (std::size_t at = 0; at < code.size();) {
        const std::size_t end = std::min(code.find('\n', at), code.size() - 1) + 1;
        const std::string_view line = code.substr(at, end - at);
        text += line.substr(at == 0 ? 0 : std::min({common, line.find_first_not_of(" \t"), line.size()}));
        at = end;
    }
    return text;
}

} // namespace qs
