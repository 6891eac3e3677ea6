#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace qs::php {

enum class Type : std::uint8_t {
    Null,
    Bool,
    Int,
    Float,
    String,
    Array,
    Object,
    /// A `C:` record. Its one entry is "serialized" (the body, when that is a PHP value) or "raw" (its bytes).
    Custom,
    Enum,
    /// `r:`, the same object again.
    ObjectReference,
    /// `R:`, PHP's `&`.
    ValueReference,
};

enum class Visibility : std::uint8_t { Public, Protected, Private };

struct Entry;

/// A PHP value as a tree. References stay leaves that name their target, so there are no cycles.
struct Value {
    Type type = Type::Null;
    /// What references know this value by; unique across all parsed texts, 0 for a value built in code.
    std::uint64_t identity = 0;
    /// A Bool or an Int, the bits of a Float, or the identity of a reference's target.
    std::int64_t number = 0;
    /// The bytes of a String, the class of an Object or a Custom, "Class:Case" of an Enum.
    std::string text;
    std::vector<Entry> entries;

    static Value boolean(bool value);
    static Value integer(std::int64_t value);
    static Value real(double value);
    static Value string(std::string bytes);
    static Value array();
    static Value object(std::string className);

    bool isNull() const { return type == Type::Null; }
    bool isString() const { return type == Type::String; }
    bool isArray() const { return type == Type::Array; }
    bool isObject() const { return type == Type::Object; }
    bool isTrue() const { return type == Type::Bool && number != 0; }
    bool isReference() const { return type == Type::ObjectReference || type == Type::ValueReference; }
    bool isInstanceOf(std::string_view className) const { return isObject() && text == className; }
    /// An array whose keys are 0, 1, 2...
    bool isList() const;

    double toReal() const;
    /// An Int, or a Float or a String that holds a whole number.
    std::optional<std::int64_t> toInteger() const;
    /// What PHP's `(string)` gives for a scalar; empty for anything else.
    std::optional<std::string> toText() const;
    /// The bytes of a String, else nothing.
    std::string_view stringOrEmpty() const { return isString() ? std::string_view(text) : std::string_view(); }

    /// An element, or a property of any visibility.
    const Value* find(std::string_view name) const;
    /// As find(), but a missing entry reads as null.
    const Value& operator[](std::string_view name) const;
    /// Follows "order.lines.0".
    const Value* findPath(std::string_view path) const;

    Value& set(std::string_view name, Value value);
    /// Adds an entry without looking for one of the same name.
    Value& add(std::string key, Value value);
    Value& append(Value value);
};

struct Entry {
    /// Protected and private property names carry PHP's NUL prefixes.
    std::string key;
    bool integerKey = false;
    Value value;

    std::string_view name() const;
    Visibility visibility() const;
    /// The class that declares a private property.
    std::string_view owner() const;
};

std::string propertyKey(std::string_view name, Visibility visibility, std::string_view owner);

/// "App\Jobs\SendInvoice" gives "SendInvoice".
std::string_view shortClass(std::string_view className);

/// As serialize() and var_dump() write it.
std::string formatReal(double value);

/// Finds the targets of the references in one tree, which must outlive it.
class References {
public:
    explicit References(const Value& root) : m_root(&root) {}

    /// The target of a reference; any other value as it is.
    const Value& resolve(const Value& value);
    const Value& resolve(Value&&) = delete;

private:
    void index(const Value& value);

    const Value* m_root;
    std::unordered_map<std::uint64_t, const Value*> m_targets;
};

} // namespace qs::php
