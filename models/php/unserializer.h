#pragma once

#include "php/salvage.h"
#include "php/serialization.h"

namespace qs::php {

class DamagedError : public Error {
public:
    explicit DamagedError(const Damage& damage);
    Damage damage() const { return {m_offset, m_cause.what()}; }

private:
    std::size_t m_offset;
    std::runtime_error m_cause;
};

/// Reads strictly, into a value that keeps what was read when it throws DamagedError.
class Unserializer {
public:
    explicit Unserializer(std::string_view bytes);
    virtual ~Unserializer() = default;

    void readAll(Value& value);

protected:
    [[noreturn]] void fail(std::string cause) const;
    void expect(char wanted);
    /// A length or a count, and its colon.
    std::size_t readSize();
    void read(Value& value, int depth);
    void readKey(Entry& entry);

    virtual std::string_view readString(char terminator);
    virtual void readStringValue(Value& value, int depth);
    virtual void readEntries(Value& container, int depth);

    std::string_view m_bytes;
    std::size_t m_at = 0;

private:
    /// References count the values before them, from 1.
    struct Slot {
        std::uint64_t identity;
        bool isObject;
    };

    char next();
    template <typename Number>
    Number readNumber(char terminator);
    std::string_view readSized(char open, char close);
    void takeSlot(Value& value, Type type);
    void readCustomBody(Value& custom, int depth);
    void readReference(Value& value, bool toObject);

    std::uint64_t m_identityBase = 0;
    std::vector<Slot> m_slots;
    std::size_t m_values = 0;
    std::size_t m_rawBytes = 0;
};

} // namespace qs::php
