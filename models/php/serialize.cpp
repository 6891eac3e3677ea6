#include "php/serialization.h"

#include "base/text.h"

namespace qs::php {
namespace {

class Serializer {
public:
    explicit Serializer(bool measuring) : m_measuring(measuring) {}

    void write(const Value& value, std::string& out) {
        if (value.type != Type::ValueReference) {
            ++m_slots;
        }
        if (value.identity != 0) {
            m_slotOf[value.identity] = m_slots;
        }
        switch (value.type) {
        case Type::Null:
            out += "N;";
            break;
        case Type::Bool:
            out += cat("b:", value.number, ';');
            break;
        case Type::Int:
            out += cat("i:", value.number, ';');
            break;
        case Type::Float:
            out += cat("d:", formatReal(value.toReal()), ';');
            break;
        case Type::String:
            writeString('s', value.text, ';', out);
            break;
        case Type::Enum:
            writeString('E', value.text, ';', out);
            break;
        case Type::Array:
            out += "a:";
            writeEntries(value, out);
            break;
        case Type::Object:
            writeString('O', value.text, ':', out);
            writeEntries(value, out);
            break;
        case Type::Custom:
            writeString('C', value.text, ':', out);
            writeCustomBody(value, out);
            break;
        case Type::ObjectReference:
        case Type::ValueReference:
            out += cat(value.type == Type::ObjectReference ? "r:" : "R:", slotOfTarget(value), ';');
        }
    }

private:
    static void writeString(char tag, std::string_view text, char terminator, std::string& out) {
        out.append(cat(tag, ':', text.size(), ":\"")).append(text).append({'"', terminator});
    }

    void writeEntries(const Value& container, std::string& out) {
        out += cat(container.entries.size(), ":{");
        for (const Entry& entry : container.entries) {
            if (entry.integerKey) {
                out += cat("i:", entry.key, ';');
            } else {
                writeString('s', entry.key, ';', out);
            }
            write(entry.value, out);
        }
        out += '}';
    }

    void writeCustomBody(const Value& custom, std::string& out) {
        std::string body = custom["raw"].text;
        if (const Value* inner = custom.find("serialized")) {
            write(*inner, body);
        }
        out += cat(body.size(), ":{", body, '}');
    }

    std::size_t slotOfTarget(const Value& reference) const {
        const auto found = m_slotOf.find(static_cast<std::uint64_t>(reference.number));
        if (found == m_slotOf.end() && m_measuring) {
            return m_slots;
        }
        if (found == m_slotOf.end()) {
            throw Error("It shares a value with another part of the payload.");
        }
        return found->second;
    }

    bool m_measuring;
    std::size_t m_slots = 0;
    std::unordered_map<std::uint64_t, std::size_t> m_slotOf;
};

} // namespace

std::string serialize(const Value& value) {
    std::string out;
    Serializer(false).write(value, out);
    return out;
}

std::size_t serializedSize(const Value& value) {
    std::string out;
    Serializer(true).write(value, out);
    return out.size();
}

} // namespace qs::php
