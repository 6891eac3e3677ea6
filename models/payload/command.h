#pragma once

#include "base/clock.h"
#include "php/value.h"

/// What Laravel and Maravel keep inside a command.
namespace qs {

constexpr std::string_view modelIdentifierClass = "Illuminate\\Contracts\\Database\\ModelIdentifier";

/// `[class, method, named arguments]`. It points into the value it was read from.
struct Callable {
    std::string_view className;
    std::string_view method;
    const php::Value* arguments;

    std::string name() const;
};

std::optional<Callable> readTriple(const php::Value& triple);
std::optional<Callable> callableOf(const php::Value& command);
/// The command that Maravel stores for a callable.
php::Value maravelCommand(php::Value triple);
/// A command that makes stock Laravel call the same: its queued listener, pointed at the container's call().
php::Value containerCallCommand(const Callable& callable);

/// The class, or "Class@method" for a callable.
std::string handlerNameOf(const php::Value& command);
/// A callable's named arguments, else the command, whose properties are its arguments.
const php::Value& argumentsOf(const php::Value& command);

/// The links still to run. Throws Error when one cannot be read.
std::vector<php::Value> chainOf(const php::Value& command);

/// The seconds from `now` that the command's `delay` asks for, in any of the forms it takes.
std::optional<Seconds> delayOf(const php::Value& command, UnixTime now);

/// One Eloquent model, or a collection of them, stored by its key.
struct ModelReference {
    /// Where it is in the command: "mailable.user".
    std::string path;
    std::string className;
    /// A scalar, or an array for a collection.
    php::Value id;
    std::vector<std::string> relations;
    std::string connection;

    std::vector<std::string> ids() const;
    /// "Author #42", "Book #3, #6, #9"
    std::string label() const;
};

ModelReference readModelReference(const php::Value& identifier, std::string path = {});
std::vector<ModelReference> modelsOf(const php::Value& command);

/// Where the value holds a serialized PHP object, which strict mode forbids: its class, or empty.
std::string firstSerializedObject(const php::Value& value);

} // namespace qs
