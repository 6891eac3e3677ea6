#include "payload/command.h"

#include "base/error.h"
#include "base/text.h"
#include "payload/payload.h"
#include "payload/shapes.h"

#include <QDateTime>
#include <QRegularExpression>
#include <QTimeZone>

#include <algorithm>

namespace qs {
namespace {

constexpr std::string_view listenerClass = "Illuminate\\Events\\CallQueuedListener";
constexpr std::string_view containerClass = "Illuminate\\Contracts\\Container\\Container";

std::optional<UnixTime> timeOfDate(const php::Value& date) {
    QDateTime time = QDateTime::fromString(toQString(date["date"].text), Qt::ISODate);
    const std::string& zone = date["timezone"].text;
    const bool isOffset = zone.starts_with('+') || zone.starts_with('-');
    time.setTimeZone(QTimeZone(QByteArray::fromStdString(isOffset ? "UTC" + zone : zone)));
    return time.isValid() ? std::optional(time.toSecsSinceEpoch()) : std::nullopt;
}

UnixTime timeAfterInterval(const php::Value& interval, UnixTime now) {
    const int sign = interval["invert"].toInteger() == 1 ? -1 : 1;
    const auto part = [&](std::string_view name) {
        return sign * std::clamp<std::int64_t>(interval[name].toInteger().value_or(0), -longestSpan, longestSpan);
    };
    const QDateTime start = QDateTime::fromSecsSinceEpoch(now, Qt::UTC);
    const QDateTime day =
        start.addYears(static_cast<int>(part("y"))).addMonths(static_cast<int>(part("m"))).addDays(part("d"));
    return day.toSecsSinceEpoch() + (part("h") * 3600) + (part("i") * 60) + part("s");
}

std::optional<UnixTime> dueTime(const php::Value& delay, UnixTime now) {
    if (const auto seconds = delay.toInteger()) {
        return now + std::clamp<Seconds>(*seconds, 0, longestSpan);
    }
    if (delay["date"].isString()) {
        return timeOfDate(delay);
    }
    if (delay.find("s")) {
        return timeAfterInterval(delay, now);
    }
    constexpr std::string_view maravelDate = "datetime:";
    if (delay.stringOrEmpty().starts_with(maravelDate)) {
        const QDateTime time = QDateTime::fromString(toQString(delay.text.substr(maravelDate.size())), Qt::ISODate);
        return time.isValid() ? std::optional(time.toSecsSinceEpoch()) : std::nullopt;
    }
    return std::nullopt;
}

} // namespace

std::string Callable::name() const {
    return cat(className, '@', method);
}

std::optional<Callable> readTriple(const php::Value& triple) {
    const bool shaped =
        triple.isList() && triple.entries.size() <= 3 && triple["0"].isString() && triple["1"].isString();
    return shaped ? std::optional(Callable{triple["0"].text, triple["1"].text, &triple["2"]}) : std::nullopt;
}

std::optional<Callable> callableOf(const php::Value& command) {
    if (command.isInstanceOf(listenerClass) && command["class"].text == containerClass &&
        command["method"].text == "call") {
        const std::string_view target = command["data"]["0"].text;
        const std::size_t at = target.find('@');
        if (at != std::string_view::npos) {
            return Callable{target.substr(0, at), target.substr(at + 1), &command["data"]["1"]};
        }
    }
    return command.isArray() ? readTriple(command["storableCallable"]) : std::nullopt;
}

php::Value maravelCommand(php::Value triple) {
    php::Value command = php::Value::array();
    command.add("storableCallable", std::move(triple));
    return command;
}

php::Value containerCallCommand(const Callable& callable) {
    php::Value data = php::Value::array();
    data.append(php::Value::string(callable.name()));
    data.append(callable.arguments->isArray() ? *callable.arguments : php::Value::array());
    php::Value command = php::Value::object(std::string(listenerClass));
    command.add("class", php::Value::string(std::string(containerClass))).add("method", php::Value::string("call"));
    command.add("data", std::move(data));
    return command;
}

std::string handlerNameOf(const php::Value& command) {
    const auto callable = callableOf(command);
    return callable ? callable->name() : command.text;
}

const php::Value& argumentsOf(const php::Value& command) {
    const auto callable = callableOf(command);
    return callable ? *callable->arguments : command;
}

std::vector<php::Value> chainOf(const php::Value& command) {
    std::vector<php::Value> links;
    for (const php::Entry& entry : command["chained"].entries) {
        links.push_back(entry.value.isArray() ? maravelCommand(entry.value) : readCommand(entry.value.text));
    }
    return links;
}

std::optional<Seconds> delayOf(const php::Value& command, UnixTime now) {
    const php::Value& delay = command["delay"];
    if (delay.isNull()) {
        return std::nullopt;
    }
    const auto due = dueTime(delay, now);
    if (!due) {
        throw Error(cat("The delay of ", handlerNameOf(command), " has a form that only PHP can work out."));
    }
    return std::clamp<Seconds>(*due - now, 0, longestSpan);
}

std::vector<std::string> ModelReference::ids() const {
    std::vector<std::string> keys;
    if (!id.isArray()) {
        keys.push_back(id.toText().value_or(""));
    }
    for (const php::Entry& entry : id.entries) {
        keys.push_back(entry.value.toText().value_or(""));
    }
    return keys;
}

std::string ModelReference::label() const {
    constexpr std::size_t shown = 3;
    std::vector<std::string> keys = ids();
    if (keys.empty()) {
        return "no models";
    }
    const std::string more = keys.size() > shown ? cat(" and ", keys.size() - shown, " more") : "";
    keys.resize(std::min(keys.size(), shown));
    return cat(php::shortClass(className), " #", id.isNull() ? "?" : join(keys, ", #"), more);
}

ModelReference readModelReference(const php::Value& identifier, std::string path) {
    ModelReference model{.path = std::move(path),
                         .className = identifier["class"].text,
                         .id = identifier["id"],
                         .connection = identifier["connection"].text};
    for (const php::Entry& relation : identifier["relations"].entries) {
        model.relations.push_back(relation.value.text);
    }
    return model;
}

std::vector<ModelReference> modelsOf(const php::Value& command) {
    std::vector<ModelReference> models;
    walk(argumentsOf(command), [&](const php::Value& value, const Path& path) {
        const bool found = value.isInstanceOf(modelIdentifierClass);
        if (found) {
            models.push_back(readModelReference(value, textOf(path)));
        }
        return !found && (path.size() != 1 || path.front()->name() != "chained");
    });
    return models;
}

std::string firstSerializedObject(const php::Value& value) {
    if (value.isObject() || value.type == php::Type::Custom || value.type == php::Type::Enum) {
        return value.text;
    }
    if (contains(value.stringOrEmpty(), ":\"")) {
        static const QRegularExpression header(uR"re((?:^|[;{])[OCE]:\d+:"([^"]+)")re"_qs);
        return header.match(toQString(value.text)).captured(1).toStdString();
    }
    for (const php::Entry& entry : value.entries) {
        if (std::string found = firstSerializedObject(entry.value); !found.empty()) {
            return found;
        }
    }
    return {};
}

} // namespace qs
