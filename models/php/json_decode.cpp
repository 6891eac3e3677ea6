#include "php/json.h"

#include "base/text.h"
#include "base/words.h"
#include "php/json_mend.h"
#include "php/salvage.h"
#include "php/serialization.h"

#include <nlohmann/json.hpp>
#include <simdjson.h>

#include <limits>
#include <set>

namespace qs::php {
namespace {

/// Receives nlohmann's SAX events, whose names it must use.
class TreeBuilder {
public:
    explicit TreeBuilder(JsonSource source) : m_source(source) {}

    Value take() { return std::move(m_root); }
    /// Where the syntax broke, if that is what stopped the reading.
    std::optional<std::size_t> errorOffset() const { return m_errorOffset; }

    bool null() { return put({}); }
    bool boolean(bool value) { return put(Value::boolean(value)); }
    bool number_integer(std::int64_t value) { return put(Value::integer(value)); }
    bool number_unsigned(std::uint64_t value) {
        const bool fits = value <= static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());
        return put(fits ? Value::integer(static_cast<std::int64_t>(value)) : Value::real(static_cast<double>(value)));
    }
    bool number_float(double value, const std::string& /*text*/) { return put(Value::real(value)); }
    bool string(std::string& text) { return put(Value::string(text)); }
    static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(true); }
    bool start_array(std::size_t /*size*/) { return open(false); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(std::string& name) {
        if (m_source == JsonSource::Person && !m_open.back().keys.insert(name).second) {
            throw Error(cat("The key \"", name, "\" appears twice in one object."));
        }
        m_key = name;
        return true;
    }

    bool parse_error(std::size_t offset, const std::string& /*token*/, const std::exception& error) {
        m_errorOffset = std::max<std::size_t>(offset, 1) - 1;
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find("] ") + 2);
        // What was last read may be a secret.
        cause = cause.substr(0, cause.find("; last read"));
        constexpr std::string_view lead = "parse error ";
        throw Error(cause.starts_with(lead) ? cat("Invalid JSON ", cause.substr(lead.size()), '.')
                                            : "Invalid JSON: a number is too large.");
    }

private:
    struct Container {
        Value* value;
        bool keyed;
        std::set<std::string> keys;
    };

    Value& place(Value value) {
        if (++m_values > maxValues) {
            throw Error(cat("The JSON has more values than the limit of ", words::number(maxValues), '.'));
        }
        if (m_open.empty()) {
            return m_root = std::move(value);
        }
        Value& parent = *m_open.back().value;
        (m_open.back().keyed ? parent.add(std::move(m_key), std::move(value)) : parent.append(std::move(value)));
        return parent.entries.back().value;
    }

    bool put(Value value) {
        place(std::move(value));
        return true;
    }

    bool open(bool keyed) {
        if (m_open.size() >= maxDepth) {
            throw Error(cat("The JSON nests deeper than the limit of ", maxDepth, '.'));
        }
        Value& container = place(Value::array());
        m_open.push_back({&container, keyed, {}});
        return true;
    }

    bool close() {
        m_open.pop_back();
        return true;
    }

    JsonSource m_source;
    Value m_root;
    std::string m_key;
    std::vector<Container> m_open;
    std::size_t m_values = 0;
    std::optional<std::size_t> m_errorOffset;
};

void convert(simdjson::dom::element element, Value& value) {
    using Kind = simdjson::dom::element_type;
    switch (element.type()) {
    case Kind::OBJECT: {
        const simdjson::dom::object members = element.get_object().value_unsafe();
        value.type = Type::Array;
        value.entries.reserve(members.size());
        for (const auto [key, member] : members) {
            convert(member, value.add(std::string(key), {}).entries.back().value);
        }
        break;
    }
    case Kind::ARRAY: {
        const simdjson::dom::array items = element.get_array().value_unsafe();
        value.type = Type::Array;
        value.entries.reserve(items.size());
        for (const simdjson::dom::element item : items) {
            convert(item, value.append({}).entries.back().value);
        }
        break;
    }
    case Kind::STRING:
        value.type = Type::String;
        value.text = element.get_string().value_unsafe();
        break;
    case Kind::INT64:
        value = Value::integer(element.get_int64().value_unsafe());
        break;
    case Kind::BOOL:
        value = Value::boolean(element.get_bool().value_unsafe());
        break;
    case Kind::NULL_VALUE:
        break;
    default:
        value = Value::real(element.get_double().value_unsafe());
    }
}

/// The quick way, for the payloads that every list and every claim decodes.
std::optional<Value> decodeQuickly(std::string_view text) {
    // The parser keeps its buffers, which for a rare giant would be a waste.
    constexpr std::size_t largest = 1'000'000;
    thread_local simdjson::dom::parser parser(largest);
    simdjson::dom::element root;
    if ((parser.capacity() == 0 && parser.allocate(4096, maxDepth) != simdjson::SUCCESS) || text.size() > largest ||
        parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) {
        return std::nullopt;
    }
    Value value;
    convert(root, value);
    return value;
}

} // namespace

Value decodeJson(std::string_view text, JsonSource source) {
    if (auto value = source == JsonSource::Machine ? decodeQuickly(text) : std::nullopt) {
        return std::move(*value);
    }
    // Unlike simdjson, nlohmann says where a mistake is, and reads comments and integers past 64 bits.
    TreeBuilder builder(source);
    nlohmann::json::sax_parse(text.begin(), text.end(), &builder, nlohmann::json::input_format_t::json, true,
                              source == JsonSource::Person);
    return builder.take();
}

Salvage salvageJson(std::string_view text) {
    if (auto value = decodeQuickly(text)) {
        return {.value = std::move(*value)};
    }
    const MendedJson mended(text);
    TreeBuilder builder(JsonSource::Machine);
    Salvage result{.repairs = mended.repairs()};
    try {
        nlohmann::json::sax_parse(mended.text(), &builder);
    } catch (const Error& error) {
        const std::size_t offset = mended.originalOffset(builder.errorOffset().value_or(0));
        std::string_view cause = error.what();
        cause.remove_prefix(contains(cause, " - ") ? cause.find(" - ") + 3 : 0);
        cause.remove_suffix(1);
        constexpr std::string_view subject = "The JSON";
        const bool cut = offset == text.size() || builder.errorOffset() >= mended.text().size();
        result.damage = cut ? Damage{text.size(), "it is cut short"}
                            : Damage{offset, cause.starts_with(subject) ? cat("it", cause.substr(subject.size()))
                                                                        : std::string(cause)};
    }
    if (!result.damage || !result.damage->isPastLimit()) {
        result.value = builder.take();
    }
    return result;
}

} // namespace qs::php
