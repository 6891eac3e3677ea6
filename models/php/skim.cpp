#include "php/skim.h"

#include <simdjson.h>

#include <charconv>

namespace qs::php {
namespace {

/// Far below the readers' limits.
constexpr std::size_t longestSkimmed = 500'000;
constexpr int deepestSkimmed = 64;

class Skimmer {
public:
    explicit Skimmer(std::string_view bytes) : m_rest(bytes) {}

    bool skipAll() { return skipValue(0) && m_rest.empty(); }

private:
    bool skip(char wanted) {
        const bool found = m_rest.starts_with(wanted);
        m_rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    template <typename Number>
    bool read(Number& number, char terminator) {
        const auto [end, error] = std::from_chars(m_rest.begin(), m_rest.end(), number);
        m_rest = {end, m_rest.end()};
        return error == std::errc() && skip(terminator);
    }

    bool skipString(char terminator) {
        std::size_t length = 0;
        if (!read(length, ':') || !skip('"') || length > m_rest.size()) {
            return false;
        }
        m_rest.remove_prefix(length);
        return skip('"') && skip(terminator);
    }

    bool skipEntries(int depth) {
        std::size_t count = 0;
        bool sound = depth < deepestSkimmed && read(count, ':') && skip('{');
        for (; sound && count > 0; --count) {
            sound =
                (m_rest.starts_with('s') || m_rest.starts_with('i')) && skipValue(depth + 1) && skipValue(depth + 1);
        }
        return sound && skip('}');
    }

    bool skipValue(int depth) {
        if (m_rest.size() < 2 || m_rest[1] != (m_rest[0] == 'N' ? ';' : ':')) {
            return false;
        }
        const char tag = m_rest[0];
        m_rest.remove_prefix(2);
        std::int64_t integer = 0;
        double real = 0;
        switch (tag) {
        case 's':
            return skipString(';');
        case 'b':
        case 'i':
            return read(integer, ';');
        case 'd':
            return read(real, ';');
        case 'O':
            return skipString(':') && skipEntries(depth);
        case 'a':
            return skipEntries(depth);
        default:
            return tag == 'N';
        }
    }

    std::string_view m_rest;
};

} // namespace

bool isPlainlySerialized(std::string_view bytes) {
    return bytes.size() <= longestSkimmed && Skimmer(bytes).skipAll();
}

std::optional<SkimmedJson> skimJson(std::string_view json, std::string_view textAt, std::string_view integerAt) {
    thread_local simdjson::dom::parser parser(longestSkimmed);
    simdjson::dom::element root;
    if ((parser.capacity() == 0 && parser.allocate(4096, deepestSkimmed) != simdjson::SUCCESS) ||
        parser.parse(json.data(), json.size()).get(root) != simdjson::SUCCESS) {
        return std::nullopt;
    }
    SkimmedJson skimmed;
    if (std::string_view text; root.at_pointer(textAt).get(text) == simdjson::SUCCESS) {
        skimmed.text = text;
    }
    if (simdjson::dom::element number;
        root.at_pointer(integerAt).get(number) == simdjson::SUCCESS && !number.is_null()) {
        if (!number.is_int64()) {
            return std::nullopt;
        }
        skimmed.integer = number.get_int64().value_unsafe();
    }
    return skimmed;
}

} // namespace qs::php
