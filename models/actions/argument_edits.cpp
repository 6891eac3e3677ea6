#include "actions/argument_edits.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/arguments.h"
#include "payload/command.h"
#include "php/json.h"
#include "php/serialization.h"

namespace qs {
namespace {

using LeafVisitor = std::function<void(const std::string& path, const php::Value& leaf)>;

void forEachLeaf(const php::Value& value, const std::string& path, const LeafVisitor& visit) {
    if (value.type <= php::Type::String) {
        return isUtf8(value.text) && !path.empty() ? visit(path, value) : void();
    }
    // A closure is signed, and the body of a Serializable is its class's own affair.
    if (value.type == php::Type::Custom || contains(value.text, "SerializableClosure")) {
        return;
    }
    for (const php::Entry& entry : value.entries) {
        const bool hidden = value.isInstanceOf(modelIdentifierClass)
                                ? entry.name() != "id"
                                : path.empty() && value.isObject() && isQueuePlumbing(entry.name());
        if (!hidden) {
            forEachLeaf(entry.value, cat(path, path.empty() ? "" : ".", entry.name()), visit);
        }
    }
}

php::Value parseEdit(const ArgumentEdit& edit, const php::Value& old) {
    if (!isUtf8(edit.value)) {
        throw Error(cat("The new ", edit.path, " is not UTF-8 text."));
    }
    php::Value value = php::Value::string(edit.value);
    if (!old.isString()) {
        try {
            value = php::decodeJson(edit.value);
        } catch (const Error&) {
            value = php::Value::string(edit.value);
        }
    }
    if (old.type == php::Type::Float && value.type == php::Type::Int) {
        value = php::Value::real(static_cast<double>(value.number));
    }
    // A typed property would refuse another type, and the job would fail before it starts.
    if (value.type != old.type && !old.isNull() && !value.isNull()) {
        throw Error(cat(edit.path, " must be ",
                        old.type == php::Type::Bool  ? "true or false"
                        : old.type == php::Type::Int ? "a whole number"
                                                     : "a number",
                        '.'));
    }
    value.identity = old.identity;
    return value;
}

} // namespace

ArgumentEdits editableArguments(const Payload& payload) {
    ArgumentEdits found;
    forEachLeaf(argumentsOf(payload.data()), "", [&](const std::string& path, const php::Value& leaf) {
        const bool isNumber = leaf.type == php::Type::Float || leaf.type == php::Type::Int;
        found.push_back({path, leaf.isString() || isNumber ? leaf.toText().value_or("") : php::encodeJson(leaf)});
    });
    return found;
}

void applyEdits(Payload& payload, const ArgumentEdits& edits, const php::Keyring& keys) {
    if (edits.empty()) {
        return;
    }
    if (!payload.isReadable()) {
        throw Error("Its arguments cannot be read, and so not edited.", payload.problem);
    }
    for (const ArgumentEdit& edit : edits) {
        std::vector<const php::Value*> leaves;
        std::vector<std::string> paths;
        forEachLeaf(argumentsOf(payload.data()), "", [&](const std::string& path, const php::Value& leaf) {
            path == edit.path ? leaves.push_back(&leaf) : paths.push_back(path);
        });
        if (leaves.size() != 1) {
            throw Error(cat("It has ", leaves.empty() ? "no" : "more than one", " argument ", edit.path, '.'),
                        paths.empty() ? "" : cat("It has ", shortened(join(paths, ", "), 300), '.'));
        }
        // The leaf is part of `payload`, which is not const.
        *const_cast<php::Value*>(leaves.front()) = parseEdit(edit, *leaves.front()); // NOLINT(*-const-cast)
    }
    if (!payload.command) {
        return;
    }
    php::Value data = payload.envelope["data"];
    const std::string& stored = data["command"].text;
    const bool wasJson = (payload.encrypted ? decryptCommand(stored, keys) : stored).starts_with('{');
    std::string command = wasJson ? php::encodeJson(*payload.command) : php::serialize(*payload.command);
    if (payload.encrypted) {
        command = keys.encrypt(
            keys.decrypt(stored).starts_with("s:") ? php::serialize(php::Value::string(command)) : command, stored);
    }
    data.set("command", php::Value::string(std::move(command)));
    payload.envelope.set("data", std::move(data));
}

} // namespace qs
