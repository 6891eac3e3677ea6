#pragma once

#include "payload/job_options.h"
#include "php/keyring.h"
#include "php/value.h"

namespace qs {

/// The bytes of a `payload` column, decoded as far as they allow.
struct Payload {
    /// The whole JSON; null when the bytes are no job envelope.
    php::Value envelope;
    /// A job object, or the map of a Maravel callable. Empty for a string job and when it cannot be read.
    std::optional<php::Value> command;
    bool encrypted = false;
    /// Why the envelope or the command cannot be read.
    std::string problem;

    bool isReadable() const { return problem.empty(); }
    bool isStringJob() const;

    std::string_view uuid() const { return envelope["uuid"].stringOrEmpty(); }
    std::string_view displayName() const;
    /// Empty for a string job.
    std::string_view commandClass() const;
    /// The key of its handler: the class, or "Class@method" for a callable or a string job.
    std::string handlerName() const;
    std::string_view batchId() const;
    /// What the job was given: the command, or a string job's data. Null when unreadable.
    const php::Value& data() const { return command ? *command : isStringJob() ? envelope["data"] : envelope[""]; }
    /// A value from the hidden half of Laravel's Context; empty unless it is a string.
    std::string hiddenContext(std::string_view key) const;
};

/// Never throws: what cannot be read is stated in `problem`.
Payload readPayload(std::string_view bytes, const php::Keyring& keys);
/// The envelope alone, which is quicker.
Payload readEnvelope(std::string_view bytes);

/// The serialized command inside a ciphertext. Throws Error.
std::string decryptCommand(std::string_view cipherText, const php::Keyring& keys);

/// A serialized job object, or a Maravel callable in any of its forms. Throws Error.
php::Value readCommand(std::string_view text);

} // namespace qs
