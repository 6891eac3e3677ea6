#include "payload/arguments.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/closure.h"
#include "payload/command.h"
#include "payload/shapes.h"

#include <algorithm>
#include <array>
#include <span>

namespace qs {
namespace {

using php::Entry;
using php::Type;
using php::Value;

constexpr std::size_t rowBytes = 240;
/// A longer array says more by its count than by its start.
constexpr std::size_t mostListed = 50;

std::string describeNested(const Value& value, int depth);

std::string describeEntries(const Value& container, int depth, bool skipPlumbing) {
    // Only the start is shown, so only the start is looked at.
    const auto start = std::span(container.entries).first(std::min(container.entries.size(), rowBytes));
    const bool list = container.isArray() && std::ranges::all_of(start, [&](const Entry& entry) {
                          return entry.integerKey && entry.key == cat(&entry - start.data());
                      });
    std::string text;
    for (const Entry& entry : container.entries) {
        const bool unset = entry.value.isNull() || (entry.value.isArray() && entry.value.entries.empty());
        if (skipPlumbing && (unset || isQueuePlumbing(entry.name()))) {
            continue;
        }
        if (text.size() > rowBytes) {
            break;
        }
        text += text.empty() ? "" : ", ";
        if (!list) {
            text.append(shortened(nameIn(container, entry), rowBytes)).append(": ");
        }
        text += describeNested(entry.value, depth);
    }
    return shortened(text, rowBytes);
}

std::string describeObject(const Value& object, int depth) {
    if (object.text == modelIdentifierClass) {
        return readModelReference(object).label();
    }
    if (std::string date = dateText(object); !date.empty()) {
        return date;
    }
    if (const Value& contents = contentsOf(object); &contents != &object) {
        return describeNested(contents, depth);
    }
    if (object.text == closureClass) {
        return shortened(toQString(shortened(object["code"].text, 4 * rowBytes)).simplified().toStdString(), rowBytes);
    }
    const std::string_view name = php::shortClass(object.text);
    if (const std::string id = embeddedModelId(object); !id.empty()) {
        return cat(name, " #", id);
    }
    if (depth == 0 || object.entries.empty() || name.ends_with("SerializableClosure")) {
        return std::string(name);
    }
    return cat(name, " {", describeEntries(object, depth - 1, true), '}');
}

std::string describeNested(const Value& value, int depth) {
    switch (value.type) {
    case Type::Null:
        return "null";
    case Type::Bool:
        return value.isTrue() ? "true" : "false";
    case Type::String:
        return isUtf8(shortened(value.text, 16 * rowBytes)) ? cat('"', shortened(value.text, rowBytes), '"')
                                                            : cat("binary, ", words::size(value.text.size()));
    case Type::Array:
        if ((depth == 0 && !value.entries.empty()) || value.entries.size() > mostListed) {
            return cat('[', words::count(std::ssize(value.entries), "item"), ']');
        }
        return cat('[', describeEntries(value, depth - 1, false), ']');
    case Type::Object:
        return describeObject(value, depth);
    case Type::Custom:
        return depth == 0 || !value.find("serialized")
                   ? std::string(php::shortClass(value.text))
                   : cat(php::shortClass(value.text), ' ', describeNested(value["serialized"], depth - 1));
    case Type::Enum: {
        std::string name(php::shortClass(value.text));
        return name.insert(std::min(name.find(':'), name.size()), ":");
    }
    case Type::ObjectReference:
    case Type::ValueReference:
        return "(same as above)";
    default:
        return value.toText().value_or("");
    }
}

void writePlain(php::JsonWriter& json, const Value& stored, Unfolding& unfolding) {
    const Unfolding::Step step(unfolding, stored);
    const Value& value = step.value();
    if (!step.mayEnter()) {
        json.beginObject()
            .key("__reference")
            .stringOrNull(value.isObject() ? shortened(value.text, rowBytes) : "")
            .endObject();
    } else if (value.isString() && !isUtf8(value.text)) {
        json.beginObject().key("__base64").string(toBase64(value.text)).endObject();
    } else if (value.type == Type::Enum) {
        const std::size_t colon = value.text.find(':');
        json.beginObject().key("__enum").string(value.text.substr(0, colon));
        json.key("case").string(value.text.substr(colon + 1)).endObject();
    } else if (value.isArray() || value.isObject() || value.type == Type::Custom) {
        const bool list = value.isList();
        list ? json.beginList() : json.beginObject();
        if (!value.isArray()) {
            json.key("__class").string(value.text);
        }
        for (const Entry& entry : value.entries) {
            writePlain(list ? json : json.key(nameIn(value, entry)), entry.value, unfolding);
        }
        list ? json.endList() : json.endObject();
    } else {
        json.value(value);
    }
}

void appendOutline(const Value& stored, std::size_t depth, Unfolding& unfolding, std::string& text) {
    const Unfolding::Step step(unfolding, stored);
    const Value& value = step.value();
    const Value& contents = contentsOf(value);
    if (!step.mayEnter()) {
        text +=
            printable(cat("(the same ", value.isObject() ? shortened(value.text, rowBytes) : "value", " as above)")) +
            '\n';
    } else if (value.isString()) {
        constexpr std::size_t shownBytes = 32;
        const QByteArray start = QByteArray::fromStdString(value.text.substr(0, shownBytes)).toHex(' ');
        text += isUtf8(value.text) ? cat('"', printable(value.text), "\"\n")
                                   : cat(describeNested(value, 0), ": ", start.toStdString(),
                                         value.text.size() > shownBytes ? "…\n" : "\n");
    } else if (contents.entries.empty() || value.isInstanceOf(modelIdentifierClass) || !dateText(value).empty()) {
        text += printable(describeNested(value, 0)) + '\n';
    } else {
        text += printable(value.isArray() ? describeNested(value, 0) : value.text) + '\n';
        for (const Entry& entry : contents.entries) {
            const std::string visibility = visibilityText(contents, entry);
            text += cat(indentation(depth + 1),
                        printable(cat(nameIn(contents, entry), visibility.empty() ? "" : cat(" (", visibility, ')'))),
                        ": ");
            appendOutline(entry.value, depth + 1, unfolding, text);
        }
    }
}

} // namespace

bool isQueuePlumbing(std::string_view property) {
    static constexpr auto names =
        std::to_array<std::string_view>({"afterCommit",       "backoff",          "batchId", "chainCatchCallbacks",
                                         "chainConnection",   "chainQueue",       "chained", "connection",
                                         "debounceOwner",     "deduplicator",     "delay",   "deleteWhenMissingModels",
                                         "failOnTimeout",     "failureCallbacks", "job",     "maxExceptions",
                                         "messageGroup",      "middleware",       "queue",   "retryUntil",
                                         "shouldBeEncrypted", "timeout",          "tries",   "uniqueFor",
                                         "uniqueLockOwner"});
    return std::ranges::binary_search(names, property);
}

std::string describeValue(const Value& value) {
    return describeNested(value, 1);
}

std::string summarizeArguments(const Payload& payload) {
    if (!payload.isReadable()) {
        return payload.problem;
    }
    return summarizeData(payload.data());
}

std::string summarizeData(const Value& data) {
    if (const auto closure = openClosure(data["closure"])) {
        return (*closure)["use"].entries.empty() ? describeValue(*closure)
                                                 : describeEntries((*closure)["use"], 2, false);
    }
    const Value& arguments = givenArguments(data);
    if (wrapperKind(data) == "notification") {
        return shortened(cat("to: ", describeValue(data["notifiables"]), ", ", describeEntries(arguments, 2, true)),
                         rowBytes);
    }
    if (arguments.isArray() || arguments.isObject()) {
        return describeEntries(arguments, 2, arguments.isObject());
    }
    return arguments.toText() == "" ? "" : describeValue(arguments);
}

void writePlainJson(php::JsonWriter& json, const Value& value, const Value& root) {
    Unfolding unfolding(root);
    writePlain(json, value, unfolding);
}

std::string outlineValue(const Value& value) {
    std::string text;
    Unfolding unfolding(value);
    appendOutline(value, 0, unfolding, text);
    return text;
}

} // namespace qs
