#include "php/unserializer.h"

#include "base/text.h"
#include "base/words.h"

#include <algorithm>
#include <atomic>
#include <charconv>

namespace qs::php {

DamagedError::DamagedError(const Damage& damage)
    : Error(cat("The serialized value is damaged at byte ", damage.offset, ": ", damage.cause, '.')),
      m_offset(damage.offset),
      m_cause(damage.cause) {}

Unserializer::Unserializer(std::string_view bytes) : m_bytes(bytes) {
    static std::atomic<std::uint64_t> texts{0};
    m_identityBase = ++texts << 28U;
    m_slots.reserve(32);
}

void Unserializer::readAll(Value& value) {
    read(value, 0);
    if (!trimmed(m_bytes.substr(m_at)).empty()) {
        fail("more text follows the value");
    }
}

void Unserializer::fail(std::string cause) const {
    throw DamagedError({m_at, std::move(cause)});
}

char Unserializer::next() {
    if (m_at >= m_bytes.size()) {
        fail("it is cut short");
    }
    return m_bytes[m_at++];
}

void Unserializer::expect(char wanted) {
    if (next() != wanted) {
        --m_at;
        fail(cat('\'', wanted, "' was expected"));
    }
}

template <typename Number>
Number Unserializer::readNumber(char terminator) {
    const std::size_t end = m_bytes.find(terminator, m_at);
    if (end == std::string_view::npos) {
        m_at = m_bytes.size();
        fail("it is cut short");
    }
    const char* first = m_bytes.begin() + m_at + (m_bytes[m_at] == '+' ? 1 : 0);
    Number number{};
    const auto [last, error] = std::from_chars(first, m_bytes.begin() + end, number);
    if (error != std::errc() || last != m_bytes.begin() + end) {
        fail("a number was expected");
    }
    m_at = end + 1;
    return number;
}

std::size_t Unserializer::readSize() {
    return readNumber<std::size_t>(':');
}

std::string_view Unserializer::readSized(char open, char close) {
    const auto length = readSize();
    expect(open);
    if (length >= m_bytes.size() - m_at) {
        fail(cat("a string of ", length, " bytes runs past the end"));
    }
    if (m_bytes[m_at + length] != close) {
        fail(cat("the string is not ", length, " bytes long as stated"));
    }
    const std::string_view text = m_bytes.substr(m_at, length);
    m_at += length + 1;
    return text;
}

std::string_view Unserializer::readString(char terminator) {
    const std::string_view text = readSized('"', '"');
    expect(terminator);
    return text;
}

void Unserializer::takeSlot(Value& value, Type type) {
    value.type = type;
    value.identity = m_identityBase + m_slots.size() + 1;
    m_slots.push_back({value.identity, type == Type::Object || type == Type::Custom || type == Type::Enum});
}

void Unserializer::read(Value& value, int depth) {
    if (depth > maxDepth) {
        fail(cat("it nests deeper than the limit of ", maxDepth));
    }
    if (++m_values > maxValues) {
        fail(cat("it has more values than the limit of ", words::number(maxValues)));
    }
    const char tag = next();
    if (std::string_view("sNibadOCErR").find(tag) == std::string_view::npos) {
        --m_at;
        fail("no PHP value starts here");
    }
    expect(tag == 'N' ? ';' : ':');
    switch (tag) {
    case 'N':
        takeSlot(value, Type::Null);
        break;
    case 'b':
        takeSlot(value, Type::Bool);
        value.number = readNumber<std::int64_t>(';') != 0 ? 1 : 0;
        break;
    case 'i':
        takeSlot(value, Type::Int);
        value.number = readNumber<std::int64_t>(';');
        break;
    case 'd':
        value = Value::real(readNumber<double>(';'));
        takeSlot(value, Type::Float);
        break;
    case 's':
        takeSlot(value, Type::String);
        readStringValue(value, depth);
        break;
    case 'a':
        takeSlot(value, Type::Array);
        readEntries(value, depth);
        break;
    case 'O':
        takeSlot(value, Type::Object);
        value.text = readString(':');
        readEntries(value, depth);
        break;
    case 'C':
        takeSlot(value, Type::Custom);
        value.text = readString(':');
        readCustomBody(value, depth);
        break;
    case 'E':
        takeSlot(value, Type::Enum);
        value.text = readString(';');
        if (!contains(value.text, ":")) {
            fail("the enum has no case");
        }
        break;
    default:
        readReference(value, tag == 'r');
    }
}

void Unserializer::readStringValue(Value& value, int /*depth*/) {
    value.text = readString(';');
}

void Unserializer::readKey(Entry& entry) {
    const char tag = next();
    if (tag != 'i' && tag != 's') {
        --m_at;
        fail("a key was expected");
    }
    expect(':');
    entry.integerKey = tag == 'i';
    if (entry.integerKey) {
        entry.key = std::to_string(readNumber<std::int64_t>(';'));
    } else {
        entry.key = readString(';');
    }
}

void Unserializer::readEntries(Value& container, int depth) {
    const auto count = readSize();
    expect('{');
    // The stated count is not trusted with more memory than this.
    container.entries.reserve(std::min<std::size_t>(count, 64));
    for (std::size_t index = 0; index < count; ++index) {
        Entry& entry = container.entries.emplace_back();
        if (m_at < m_bytes.size() && m_bytes[m_at] == '}') {
            fail(cat("there are fewer than the ", count, " entries stated"));
        }
        readKey(entry);
        read(entry.value, depth + 1);
    }
    expect('}');
}

/// A body that is itself serialized shares the reference numbers of the text around it.
void Unserializer::readCustomBody(Value& custom, int depth) {
    const std::string_view body = readSized('{', '}');
    const std::string_view whole = m_bytes;
    const std::size_t end = m_at;
    const std::size_t slotsBefore = m_slots.size();
    m_bytes = whole.substr(0, end - 1);
    m_at = m_bytes.size() - body.size();
    Value inner;
    bool serialized = false;
    try {
        read(inner, depth + 1);
        serialized = m_at == m_bytes.size();
    } catch (const Error&) {
        serialized = false;
    }
    m_bytes = whole;
    m_at = end;
    if (serialized) {
        custom.add("serialized", std::move(inner));
    } else {
        // Bodies inside bodies are copied once for each level.
        m_rawBytes += body.size();
        if (m_rawBytes > 4 * whole.size()) {
            fail("its custom objects nest too deeply");
        }
        m_slots.resize(slotsBefore);
        custom.add("raw", Value::string(std::string(body)));
    }
}

void Unserializer::readReference(Value& value, bool toObject) {
    const auto number = readNumber<std::size_t>(';');
    if (number == 0 || number > m_slots.size() || (toObject && !m_slots[number - 1].isObject)) {
        fail("a reference has no target");
    }
    const Slot target = m_slots[number - 1];
    value.type = toObject ? Type::ObjectReference : Type::ValueReference;
    value.number = static_cast<std::int64_t>(target.identity);
    if (toObject) {
        m_slots.push_back(target);
    }
}

Value unserialize(std::string_view bytes) {
    Value value;
    Unserializer(bytes).readAll(value);
    return value;
}

} // namespace qs::php
