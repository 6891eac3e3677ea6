#include "payload/payload.h"

#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "payload/command.h"
#include "php/json.h"
#include "php/serialization.h"

namespace qs {

std::string decryptCommand(std::string_view cipherText, const php::Keyring& keys) {
    const std::string plain = keys.decrypt(cipherText);
    // Laravel serializes the serialized command once more; Maravel may not.
    return plain.starts_with("s:") ? php::unserialize(plain).text : plain;
}

bool Payload::isStringJob() const {
    const std::string_view handler = envelope["job"].stringOrEmpty();
    return !handler.empty() && !handler.ends_with("\\CallQueuedHandler@call") &&
           !(envelope["data"]["commandName"].isString() && envelope["data"]["command"].isString());
}

std::string_view Payload::displayName() const {
    for (const std::string_view name : {envelope["displayName"].stringOrEmpty(), commandClass()}) {
        if (!name.empty()) {
            return name;
        }
    }
    return envelope["job"].stringOrEmpty();
}

std::string_view Payload::commandClass() const {
    return isStringJob() ? std::string_view() : envelope["data"]["commandName"].stringOrEmpty();
}

std::string Payload::handlerName() const {
    if (command) {
        return handlerNameOf(*command);
    }
    return std::string(isStringJob() ? envelope["job"].stringOrEmpty() : commandClass());
}

std::string_view Payload::batchId() const {
    if (isStringJob()) {
        return {};
    }
    const std::string_view own = data()["batchId"].stringOrEmpty();
    return own.empty() ? envelope["data"]["batchId"].stringOrEmpty() : own;
}

std::string Payload::hiddenContext(std::string_view key) const {
    const php::Value& stored = envelope["illuminate:log:context"]["hidden"][key];
    try {
        return stored.text.starts_with("s:") ? php::unserialize(stored.text).text : "";
    } catch (const Error&) {
        return {};
    }
}

Payload readEnvelope(std::string_view bytes) {
    if (bytes.size() > maxInputBytes) {
        return {.problem = cat("The payload is larger than the limit of ", words::size(maxInputBytes), '.')};
    }
    if (trimmed(bytes).empty()) {
        return {.problem = "The payload is empty."};
    }
    try {
        php::Value envelope = php::decodeJson(bytes);
        if (envelope["job"].stringOrEmpty().empty()) {
            return {.problem = "The payload is JSON, but it has no \"job\" field as Laravel's do."};
        }
        return {.envelope = std::move(envelope)};
    } catch (const Error& error) {
        return {.problem = cat("The payload cannot be read. ", error.what())};
    }
}

Payload readPayload(std::string_view bytes, const php::Keyring& keys) {
    Payload payload = readEnvelope(bytes);
    if (!payload.isReadable() || payload.isStringJob()) {
        return payload;
    }
    const std::string_view text = payload.envelope["data"]["command"].stringOrEmpty();
    payload.encrypted = php::Keyring::looksEncrypted(text);
    try {
        payload.command = payload.encrypted ? readCommand(decryptCommand(text, keys)) : readCommand(text);
    } catch (const Error& error) {
        payload.problem = error.withAdvice();
    }
    return payload;
}

php::Value readCommand(std::string_view text) {
    if (text.empty()) {
        throw Error("The payload holds no command.");
    }
    php::Value command =
        text.starts_with('{') || text.starts_with('[') ? php::decodeJson(text) : php::unserialize(text);
    if (command.isList()) {
        command = maravelCommand(std::move(command));
    }
    if (!command.isObject() && command.type != php::Type::Custom && !callableOf(command)) {
        throw Error("The command is neither a job object nor a callable.");
    }
    return command;
}

} // namespace qs
