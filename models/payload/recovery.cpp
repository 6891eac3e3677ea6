#include "payload/recovery.h"

#include "base/files.h"
#include "base/text.h"
#include "payload/command.h"
#include "payload/pasted.h"
#include "payload/shapes.h"
#include "php/serialization.h"

#include <algorithm>

namespace qs {
namespace {

bool startsAsJson(std::string_view text) {
    return trimmed(text).starts_with('{') || trimmed(text).starts_with('[');
}

/// The first damage is the cause of any other.
php::Value salvageInto(Recovered& recovered, std::string_view text, bool isCommand) {
    php::Salvage salvage = startsAsJson(text) ? php::salvageJson(text) : php::salvageSerialized(text);
    std::ranges::move(salvage.repairs, std::back_inserter(recovered.repairs));
    if (salvage.damage && !recovered.damage) {
        recovered.damage = salvage.damage;
        recovered.damageIsInCommand = isCommand;
        const char* part = isCommand ? "command" : startsAsJson(text) ? "JSON" : "serialized value";
        recovered.payload.problem =
            cat("The ", part, " is damaged at byte ", salvage.damage->offset, ": ", salvage.damage->cause, '.');
        if (salvage.damage->isPastLimit()) {
            recovered.payload.problem = cat("The ", part, " is refused: ", salvage.damage->cause, '.');
        } else if (salvage.damage->offset == 0 && !isCommand) {
            recovered.payload.problem += " A payload starts with {, and a serialized value with such as O: or a:.";
        }
    }
    return std::move(salvage.value);
}

/// False when no key fits.
bool takeCommandBytes(Recovered& recovered, std::string_view text, const php::Keyring& keys) {
    recovered.payload.encrypted = php::Keyring::looksEncrypted(text);
    try {
        recovered.commandBytes = recovered.payload.encrypted ? decryptCommand(text, keys) : std::string(text);
        return true;
    } catch (const Error& error) {
        if (!recovered.damage) {
            recovered.payload.problem = error.withAdvice();
            recovered.sealed = error.advice().empty() ? "" : text;
        }
        return false;
    }
}

void salvageCommand(Recovered& recovered, const php::Keyring& keys) {
    Payload& payload = recovered.payload;
    if (payload.isStringJob() ||
        !takeCommandBytes(recovered, payload.envelope["data"]["command"].stringOrEmpty(), keys)) {
        return;
    }
    if (recovered.commandBytes.empty()) {
        payload.problem = recovered.damage ? payload.problem : "The payload holds no command.";
        return;
    }
    php::Value command = salvageInto(recovered, recovered.commandBytes, true);
    if (!command.isNull()) {
        payload.command = readTriple(command) ? maravelCommand(std::move(command)) : std::move(command);
    }
}

/// Beyond the size limit nothing is read, nor copied.
bool isReadableAtAll(std::string_view bytes) {
    return bytes.size() <= maxInputBytes && !trimmed(bytes).empty();
}

} // namespace

Recovered recoverStored(std::string_view bytes, const php::Keyring& keys) {
    Recovered recovered{.payload = readPayload(bytes, keys), .bytes = std::string(bytes.substr(0, maxInputBytes))};
    Payload& payload = recovered.payload;
    if (payload.isReadable()) {
        if (payload.command) {
            takeCommandBytes(recovered, payload.envelope["data"]["command"].text, keys);
        }
        return recovered;
    }
    if (!isReadableAtAll(bytes)) {
        return recovered;
    }
    const std::string problem = payload.problem;
    if (payload.envelope.isNull()) {
        php::Value value = salvageInto(recovered, bytes, false);
        if (value["job"].isString() || value["uuid"].isString()) {
            payload.envelope = std::move(value);
        } else if (!value.isNull()) {
            recovered.bare = std::move(value);
        }
    }
    if (!payload.envelope.isNull()) {
        salvageCommand(recovered, keys);
    }
    if (!recovered.damage || (payload.envelope.isNull() && !startsAsJson(bytes))) {
        payload.problem = problem;
    } else if (!recovered.damageIsInCommand) {
        payload.problem.insert(0, "The payload cannot be read. ");
    }
    return recovered;
}

Recovered recoverPasted(std::string_view text, const php::Keyring& keys) {
    if (!isReadableAtAll(text)) {
        return {.payload = readEnvelope(text)};
    }
    Recovered recovered;
    recovered.bytes = unwrapPasted(text, recovered.repairs);
    const bool encrypted = php::Keyring::looksEncrypted(recovered.bytes);
    if (encrypted && !takeCommandBytes(recovered, recovered.bytes, keys)) {
        return recovered;
    }
    const std::string& plain = encrypted ? recovered.commandBytes : recovered.bytes;
    php::Value value = salvageInto(recovered, plain, encrypted);
    if (startsAsJson(plain) && (value["job"].isString() || (recovered.damage && value["uuid"].isString()))) {
        recovered.payload.envelope = std::move(value);
        salvageCommand(recovered, keys);
    } else if (!value.isNull() || !recovered.damage) {
        recovered.bare = std::move(value);
    }
    return recovered;
}

Payload payloadAround(php::Value command) {
    php::Value data = php::Value::array();
    data.add("commandName", php::Value::string(command.text));
    php::Value envelope = php::Value::array();
    envelope.add("displayName", php::Value::string(realNameOf(command))).add("data", std::move(data));
    return {.envelope = std::move(envelope), .command = std::move(command)};
}

} // namespace qs
