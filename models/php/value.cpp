#include "php/value.h"

#include "base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>

namespace qs::php {
namespace {

/// PHP turns such a string key into an integer one.
bool isCanonicalInteger(const std::string& key) {
    const auto number = parseInteger(key);
    return number && std::to_string(*number) == key;
}

std::size_t nameStart(std::string_view key) {
    return key.starts_with('\0') && key.rfind('\0') > 0 ? key.rfind('\0') + 1 : 0;
}

} // namespace

Value Value::boolean(bool value) {
    return {.type = Type::Bool, .number = value ? 1 : 0};
}
Value Value::integer(std::int64_t value) {
    return {.type = Type::Int, .number = value};
}
Value Value::real(double value) {
    return {.type = Type::Float, .number = std::bit_cast<std::int64_t>(value)};
}
Value Value::string(std::string bytes) {
    return {.type = Type::String, .text = std::move(bytes)};
}
Value Value::array() {
    return {.type = Type::Array};
}
Value Value::object(std::string className) {
    return {.type = Type::Object, .text = std::move(className)};
}

bool Value::isList() const {
    std::int64_t expected = 0;
    return isArray() && std::ranges::all_of(entries, [&](const Entry& entry) {
               return entry.integerKey && parseInteger(entry.key) == expected++;
           });
}

double Value::toReal() const {
    return type == Type::Float ? std::bit_cast<double>(number) : static_cast<double>(number);
}

std::optional<std::int64_t> Value::toInteger() const {
    if (type == Type::Int) {
        return number;
    }
    if (type == Type::Float && std::abs(toReal()) < 9e18) {
        return static_cast<std::int64_t>(toReal());
    }
    return isString() ? parseInteger(trimmed(text)) : std::nullopt;
}

std::optional<std::string> Value::toText() const {
    switch (type) {
    case Type::Null:
        return "";
    case Type::Bool:
        return number != 0 ? "1" : "";
    case Type::Int:
        return std::to_string(number);
    case Type::Float:
        return formatReal(toReal());
    case Type::String:
        return text;
    default:
        return std::nullopt;
    }
}

const Value* Value::find(std::string_view name) const {
    for (const Entry& entry : entries) {
        if (entry.key == name || (isObject() && entry.key.starts_with('\0') && entry.name() == name)) {
            return &entry.value;
        }
    }
    return nullptr;
}

const Value& Value::operator[](std::string_view name) const {
    static const Value null;
    const Value* found = find(name);
    return found ? *found : null;
}

const Value* Value::findPath(std::string_view path) const {
    const std::size_t dot = path.find('.');
    const Value* child = find(path.substr(0, dot));
    return child && dot != std::string_view::npos ? child->findPath(path.substr(dot + 1)) : child;
}

Value& Value::set(std::string_view name, Value value) {
    if (const Value* existing = find(name)) {
        *const_cast<Value*>(existing) = std::move(value);
        return *this;
    }
    return add(std::string(name), std::move(value));
}

Value& Value::add(std::string key, Value value) {
    const bool integerKey = isArray() && isCanonicalInteger(key);
    entries.push_back({std::move(key), integerKey, std::move(value)});
    return *this;
}

Value& Value::append(Value value) {
    entries.push_back({std::to_string(entries.size()), true, std::move(value)});
    return *this;
}

std::string_view Entry::name() const {
    return std::string_view(key).substr(nameStart(key));
}

Visibility Entry::visibility() const {
    if (nameStart(key) == 0) {
        return Visibility::Public;
    }
    return owner() == "*" ? Visibility::Protected : Visibility::Private;
}

std::string_view Entry::owner() const {
    const std::size_t start = nameStart(key);
    return start == 0 ? std::string_view() : std::string_view(key).substr(1, start - 2);
}

std::string propertyKey(std::string_view name, Visibility visibility, std::string_view owner) {
    if (visibility == Visibility::Public) {
        return std::string(name);
    }
    return cat('\0', visibility == Visibility::Protected ? "*" : owner, '\0', name);
}

std::string_view shortClass(std::string_view className) {
    // A display name is free text, in which a backslash is no namespace.
    return contains(className, " ") ? className : className.substr(className.rfind('\\') + 1);
}

std::string formatReal(double value) {
    if (std::isnan(value)) {
        return "NAN";
    }
    const std::string sign = std::signbit(value) ? "-" : "";
    if (std::isinf(value)) {
        return sign + "INF";
    }
    std::array<char, 32> buffer{};
    const std::string_view scientific(
        buffer.data(), std::to_chars(buffer.begin(), buffer.end(), std::abs(value), std::chars_format::scientific).ptr);
    const std::size_t mark = scientific.find('e');
    std::string digits(scientific.substr(0, mark));
    std::erase(digits, '.');
    const auto magnitude = static_cast<std::size_t>(parseInteger(scientific.substr(mark + 2)).value_or(0));
    const bool small = scientific[mark + 1] == '-';

    if (magnitude > (small ? 4U : 16U)) {
        return cat(sign, digits[0], '.', digits.size() > 1 ? digits.substr(1) : "0", small ? "E-" : "E+", magnitude);
    }
    if (small) {
        return cat(sign, "0.", std::string(magnitude - 1, '0'), digits);
    }
    if (digits.size() > magnitude + 1) {
        return sign + digits.insert(magnitude + 1, 1, '.');
    }
    return sign + digits.append(magnitude + 1 - digits.size(), '0');
}

const Value& References::resolve(const Value& value) {
    if (!value.isReference()) {
        return value;
    }
    if (m_targets.empty()) {
        index(*m_root);
    }
    const auto found = m_targets.find(static_cast<std::uint64_t>(value.number));
    return found == m_targets.end() || !found->second ? value : *found->second;
}

/// Only the few values that are referred to are kept.
void References::index(const Value& value) {
    const auto visit = [](const auto& self, const Value& parent, const auto& act) -> void {
        act(parent);
        for (const Entry& entry : parent.entries) {
            self(self, entry.value, act);
        }
    };
    visit(visit, value, [this](const Value& part) {
        if (part.isReference()) {
            m_targets.emplace(static_cast<std::uint64_t>(part.number), nullptr);
        }
    });
    visit(visit, value, [this](const Value& part) {
        if (const auto wanted = m_targets.find(part.identity); wanted != m_targets.end() && !wanted->second) {
            wanted->second = &part;
        }
    });
}

} // namespace qs::php
