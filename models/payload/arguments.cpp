#include "payload/arguments.h"

#include "base/text.h"
#include "base/words.h"
#include "payload/command.h"

#include <algorithm>
#include <array>

namespace qs {
namespace {

using php::Entry;
using php::Type;
using php::Value;

constexpr std::size_t rowBytes = 240;

/// Where Laravel's wrappers keep what the application gave them.
const Value& unwrapped(const Value& command) {
    if (command.text == "Illuminate\\Mail\\SendQueuedMailable") {
        return command["mailable"];
    }
    if (command.text == "Illuminate\\Broadcasting\\BroadcastEvent") {
        return command["event"];
    }
    if (command.text == "Illuminate\\Events\\CallQueuedListener" && command["data"]["0"].isObject()) {
        return command["data"]["0"];
    }
    return argumentsOf(command);
}

std::string describeNested(const Value& value, int depth);

std::string describeEntries(const Value& container, int depth, bool skipPlumbing) {
    const bool list = container.isList();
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
            text.append(shortened(container.isObject() ? entry.name() : entry.key, rowBytes)).append(": ");
        }
        text += describeNested(entry.value, depth);
    }
    return shortened(text, rowBytes);
}

std::string describeObject(const Value& object, int depth) {
    if (object.text == modelIdentifierClass) {
        return readModelReference(object).label();
    }
    if (object["date"].isString() && object["timezone"].isString()) {
        return cat(object["date"].text.substr(0, 19), ' ', object["timezone"].text);
    }
    if (object.text.ends_with("Collection") && object["items"].isArray()) {
        return describeNested(object["items"], depth);
    }
    const std::string_view name = php::shortClass(object.text);
    if (const auto id = object["attributes"]["id"].toText(); id && !id->empty()) {
        return cat(name, " #", *id);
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
        return isUtf8(value.text) ? cat('"', shortened(value.text, rowBytes), '"')
                                  : cat("binary, ", words::size(value.text.size()));
    case Type::Array:
        if (depth == 0 && !value.entries.empty()) {
            return cat('[', words::count(std::ssize(value.entries), "item"), ']');
        }
        return cat('[', describeEntries(value, depth - 1, false), ']');
    case Type::Object:
        return describeObject(value, depth);
    case Type::Custom:
        return std::string(php::shortClass(value.text));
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

class PlainJsonWriter {
public:
    PlainJsonWriter(php::JsonWriter& json, const Value& root) : m_json(json), m_references(root) {}

    void write(const Value& stored) {
        const Value& value = m_references.resolve(stored);
        if (stored.isReference()) {
            writeShared(value);
            return;
        }
        if (m_insideShared > 0) {
            m_repeatedBytes += 8 + value.text.size();
        }
        if (value.isString() && !isUtf8(value.text)) {
            m_json.beginObject().key("__base64").string(toBase64(value.text)).endObject();
        } else if (value.type == Type::Enum) {
            const std::size_t colon = value.text.find(':');
            m_json.beginObject().key("__enum").string(value.text.substr(0, colon));
            m_json.key("case").string(value.text.substr(colon + 1)).endObject();
        } else if (value.isArray() || value.isObject() || value.type == Type::Custom) {
            writeContainer(value);
        } else {
            m_json.value(value);
        }
    }

private:
    /// References can multiply a small payload without end, so repeating has a budget.
    void writeShared(const Value& target) {
        constexpr std::size_t repeatBudget = 16'000'000;
        constexpr std::size_t deepest = 1000;
        if (target.isReference() || m_repeatedBytes > repeatBudget || m_open.size() > deepest ||
            std::ranges::find(m_open, &target) != m_open.end()) {
            m_json.beginObject().key("__reference").stringOrNull(target.isObject() ? target.text : "").endObject();
            return;
        }
        ++m_insideShared;
        write(target);
        --m_insideShared;
    }

    void writeContainer(const Value& container) {
        const bool list = container.isList();
        m_open.push_back(&container);
        list ? m_json.beginList() : m_json.beginObject();
        if (!container.isArray()) {
            m_json.key("__class").string(container.text);
        }
        for (const Entry& entry : container.entries) {
            if (!list) {
                m_json.key(container.isObject() ? entry.name() : entry.key);
            }
            m_repeatedBytes += m_insideShared > 0 ? 8 + entry.key.size() : 0;
            write(entry.value);
        }
        list ? m_json.endList() : m_json.endObject();
        m_open.pop_back();
    }

    php::JsonWriter& m_json;
    php::References m_references;
    std::vector<const Value*> m_open;
    int m_insideShared = 0;
    std::size_t m_repeatedBytes = 0;
};

void appendOutline(const Value& value, std::size_t indent, std::string& text) {
    if (value.isString() && isUtf8(value.text)) {
        text += cat('"', printable(value.text), "\"\n");
        return;
    }
    if (value.entries.empty() || value.isInstanceOf(modelIdentifierClass)) {
        text += printable(describeNested(value, 0)) + '\n';
        return;
    }
    text += printable(value.isArray() ? describeNested(value, 0) : value.text) + '\n';
    for (const Entry& entry : value.entries) {
        text += cat(std::string(indent + 2, ' '), printable(value.isObject() ? entry.name() : entry.key), ": ");
        appendOutline(entry.value, indent + 2, text);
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
    const Value& arguments = payload.command ? unwrapped(*payload.command) : payload.data();
    if (arguments.isArray() || arguments.isObject()) {
        return describeEntries(arguments, 2, arguments.isObject());
    }
    return arguments.toText() == "" ? "" : describeValue(arguments);
}

void writePlainJson(php::JsonWriter& json, const Value& value, const Value& root) {
    PlainJsonWriter(json, root).write(value);
}

std::string outlineValue(const Value& value) {
    std::string text;
    appendOutline(value, 0, text);
    return text;
}

} // namespace qs
