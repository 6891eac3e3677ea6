#pragma once

#include "payload/payload.h"
#include "php/salvage.h"

namespace qs {

/// As much of a payload as can be read. It is for showing, and must never be run or written back.
struct Recovered {
    /// Unlike that of readPayload(), it may have both a `problem` and a part of the command.
    Payload payload;
    /// Set instead for a value that is no job.
    std::optional<php::Value> bare;
    /// The payload, and the command as PHP gets it: unescaped and decrypted.
    std::string bytes;
    std::string commandBytes;
    std::vector<std::string> repairs;
    std::optional<php::Damage> damage;
    /// Whether the offset counts in `commandBytes`, rather than in `bytes`.
    bool damageIsInCommand = false;
    /// The ciphertext that no key opened.
    std::string sealed;

    const php::Value& data() const { return bare ? *bare : payload.data(); }
};

/// For a row. Its `problem` stays that of readPayload(), because Laravel repairs nothing.
Recovered recoverStored(std::string_view bytes, const php::Keyring& keys);

/// For a payload, a command or any serialized value, as people copy them from logs, dumps and database tools.
/// It has a `problem` only when repairs were not enough.
Recovered recoverPasted(std::string_view text, const php::Keyring& keys);

/// The payload that a command would have.
Payload payloadAround(php::Value command);

} // namespace qs
