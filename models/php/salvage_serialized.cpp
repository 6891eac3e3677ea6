#include "php/unserializer.h"

#include "base/text.h"
#include "base/words.h"

#include <algorithm>
#include <array>

namespace qs::php {
namespace {

struct Mends {
    std::int64_t nuls = 0;
    std::int64_t lengths = 0;
    std::int64_t counts = 0;

    bool any() const { return nuls + lengths + counts > 0; }
};

/// One attempt at a text. The readers of its nested strings share it.
struct Pass {
    /// They may go over the same bytes again.
    std::size_t effortLeft = 0;
    /// A wrong length can land on the end of a later string. This ends each string at the first place that could.
    bool endsStringsEarly = false;
    bool sawEarlierEnd = false;
    /// A length that runs past the end is wrong, or else the text is cut. This takes it for a cut.
    bool trustsLongLengths = false;
    bool doubtedLongLength = false;
};

/// What follows "TAG:123", or nothing when the text does not start so.
std::string_view afterTagAndNumber(std::string_view text, std::string_view tags) {
    if (text.size() < 4 || tags.find(text[0]) == notFound || text[1] != ':') {
        return {};
    }
    const std::size_t end = text.substr(0, 24).find_first_not_of("0123456789", 2);
    return end == 2 || end == notFound ? std::string_view() : text.substr(end);
}

/// What can follow a string: a key, a value, or the end.
bool continuesAfterString(std::string_view rest) {
    return rest.empty() || rest.starts_with('}') || rest.starts_with("N;") || rest.starts_with("d:") ||
           rest.starts_with("i:-") || afterTagAndNumber(rest, "ibrR").starts_with(';') ||
           afterTagAndNumber(rest, "sE").starts_with(":\"") || looksSerialized(rest) ||
           // The end of a serialized value that is itself in a string.
           rest.starts_with("\";");
}

/// A property's name with the NUL bytes that a copy dropped or spelled out; empty when it had none.
std::string withNuls(std::string_view key, std::string_view className, bool twoBytesShort) {
    constexpr auto spellings =
        std::to_array<std::string_view>({" ", "\\u0000", "\\x00", "\\000", "\\0", "^@", "\u2400", "\ufffd"});
    for (const std::string_view nul : spellings) {
        const std::size_t second = key.starts_with(nul) ? key.find(nul, nul.size()) : notFound;
        const std::string_view owner = second == notFound ? "" : key.substr(nul.size(), second - nul.size());
        if (owner == "*" || (!owner.empty() && (nul != " " || owner == className || contains(owner, "\\")))) {
            return cat('\0', owner, '\0', key.substr(second + nul.size()));
        }
    }
    for (const std::string_view owner : {std::string_view("*"), className}) {
        if (twoBytesShort && key.starts_with(owner)) {
            return cat('\0', owner, '\0', key.substr(owner.size()));
        }
    }
    return {};
}

/// A number that was not read to its end would show as another number.
bool canBeShownInPart(const Value& value) {
    return value.isArray() || (!value.text.empty() && value.type != Type::Enum);
}

class Salvager final : public Unserializer {
public:
    Salvager(std::string_view bytes, Pass& pass) : Unserializer(bytes), m_pass(pass) {}

    const Mends& mends() const { return m_mends; }

protected:
    std::string_view readString(char terminator) override {
        const std::size_t length = readSize();
        expect('"');
        const std::size_t end = findEnd(length, terminator);
        const std::string_view text = m_bytes.substr(m_at, end - m_at);
        m_twoBytesShort = text.size() + 2 == length;
        m_mends.lengths += text.size() == length ? 0 : 1;
        m_at = end + 2;
        return text;
    }

    void readStringValue(Value& value, int depth) override {
        const std::size_t header = m_at;
        const std::size_t length = readSize();
        expect('"');
        const std::string_view rest = m_bytes.substr(m_at);
        try {
            if (!looksSerialized(rest) || !readNested(value, length, depth)) {
                m_at = header;
                value.text = readString(';');
            }
        } catch (const DamagedError&) {
            value.text = rest.substr(0, length);
            throw;
        }
    }

    void readEntries(Value& container, int depth) override {
        const std::size_t count = readSize();
        expect('{');
        bool guessedAnEnd = false;
        while (!m_bytes.substr(m_at).starts_with('}')) {
            const std::int64_t lengthsBefore = m_mends.lengths;
            readEntry(container, depth);
            guessedAnEnd |= m_mends.lengths > lengthsBefore && container.entries.back().value.entries.empty();
        }
        // The count is what confirms where a string of the wrong length ends.
        if (container.entries.size() != count && guessedAnEnd) {
            fail(cat("both a length and the count of ", count, " entries are wrong, which has several readings"));
        }
        m_mends.counts += container.entries.size() == count ? 0 : 1;
        ++m_at;
    }

private:
    bool endsAt(std::size_t at, char terminator) const {
        return at + 1 < m_bytes.size() && m_bytes[at] == '"' && m_bytes[at + 1] == terminator;
    }

    void spend(std::size_t bytes) {
        m_pass.effortLeft -= std::min(m_pass.effortLeft, bytes);
        if (m_pass.effortLeft == 0) {
            fail("too much of it is wrong to repair");
        }
    }

    std::size_t findEnd(std::size_t statedLength, char terminator) {
        const std::size_t stated = m_at + std::min(statedLength, m_bytes.size());
        const bool fits = endsAt(stated, terminator);
        const bool pastEnd = stated + 1 >= m_bytes.size();
        const std::string_view searched = m_bytes.substr(0, fits                                  ? stated
                                                            : pastEnd && m_pass.trustsLongLengths ? 0
                                                                                                  : notFound);
        for (std::size_t at = searched.find('"', m_at); at != notFound; at = searched.find('"', at + 1)) {
            if (endsAt(at, terminator) && (terminator == ':' || continuesAfterString(m_bytes.substr(at + 2)))) {
                const bool nested = looksSerialized(m_bytes.substr(m_at));
                m_pass.doubtedLongLength |= pastEnd;
                m_pass.sawEarlierEnd |= fits && !nested;
                return fits && (nested || !m_pass.endsStringsEarly) ? stated : at;
            }
        }
        if (fits) {
            return stated;
        }
        spend(m_bytes.size() - m_at);
        if (!pastEnd) {
            fail(cat("the string is not ", statedLength, " bytes long as stated"));
        }
        m_at = m_bytes.size();
        fail(cat("it is cut short, inside a string of ", statedLength, " bytes"));
    }

    /// A chain link or a closure holds what looks like the ends of strings, so only reading it finds its own end.
    bool readNested(Value& value, std::size_t statedLength, int depth) {
        Salvager inner(m_bytes.substr(m_at), m_pass);
        Value nested;
        try {
            inner.read(nested, depth + 1);
        } catch (const DamagedError& error) {
            spend(inner.m_at + 100);
            if (endsAt(m_at + std::min(statedLength, m_bytes.size()), ';')) {
                return false;
            }
            m_at += error.damage().offset;
            fail(error.damage().cause);
        }
        spend(inner.m_at);
        if (!endsAt(m_at + inner.m_at, ';') || (inner.m_at == statedLength && inner.m_mends.nuls == 0)) {
            return false;
        }
        // Text that merely starts like a serialized value may go on after it.
        if (!inner.m_mends.any() && endsAt(m_at + std::min(statedLength, m_bytes.size()), ';')) {
            return false;
        }
        value.text = serialize(nested);
        m_mends.nuls += inner.m_mends.nuls;
        m_mends.counts += inner.m_mends.counts;
        m_mends.lengths += inner.m_mends.lengths + (inner.m_mends.any() ? 0 : 1);
        m_at += inner.m_at + 2;
        return true;
    }

    void readEntry(Value& container, int depth) {
        Entry key;
        const std::int64_t lengthsBefore = m_mends.lengths;
        readKey(key);
        if (container.isObject() && !key.integerKey) {
            if (std::string name = withNuls(key.key, container.text, m_twoBytesShort); !name.empty()) {
                key.key = std::move(name);
                m_mends.lengths = lengthsBefore;
                ++m_mends.nuls;
            }
        }
        Value& value = container.entries.emplace_back(std::move(key)).value;
        try {
            read(value, depth + 1);
        } catch (const DamagedError&) {
            if (!canBeShownInPart(value)) {
                container.entries.pop_back();
            }
            throw;
        }
    }

    Mends m_mends;
    bool m_twoBytesShort = false;
    Pass& m_pass;
};

Salvage salvageOnce(std::string_view bytes, Pass& pass, Mends& mends) {
    pass.effortLeft = 10'000 + (bytes.size() * 8);
    Salvager reader(bytes, pass);
    Salvage result;
    try {
        reader.readAll(result.value);
    } catch (const DamagedError& error) {
        result.damage = error.damage();
        if (result.damage->isPastLimit() || !canBeShownInPart(result.value)) {
            result.value = {};
        }
    }
    mends = reader.mends();
    return result;
}

} // namespace

bool looksSerialized(std::string_view text) {
    return afterTagAndNumber(text, "a").starts_with(":{") || afterTagAndNumber(text, "OC").starts_with(":\"");
}

Salvage salvageSerialized(std::string_view bytes) {
    Pass pass;
    Mends mends;
    Salvage result = salvageOnce(bytes, pass, mends);
    if (result.damage && result.damage->isPastLimit()) {
        return result;
    }
    if (pass.sawEarlierEnd && (result.damage || mends.counts > 0)) {
        pass.endsStringsEarly = true;
        Mends otherMends;
        if (Salvage other = salvageOnce(bytes, pass, otherMends); !other.damage && otherMends.counts == 0) {
            result = std::move(other);
            mends = otherMends;
        }
    }
    if (result.damage && pass.doubtedLongLength) {
        pass = {.trustsLongLengths = true};
        result = salvageOnce(bytes, pass, mends);
    }
    if (mends.nuls > 0) {
        result.repairs.push_back(cat("Put back the NUL bytes of ", words::count(mends.nuls, "property name"), '.'));
    }
    if (mends.lengths > 0) {
        result.repairs.push_back(cat("Corrected the stated length of ", words::count(mends.lengths, "string"), '.'));
    }
    if (mends.counts > 0) {
        result.repairs.push_back(cat("Corrected ", words::count(mends.counts, "count"), " of entries."));
    }
    return result;
}

} // namespace qs::php
