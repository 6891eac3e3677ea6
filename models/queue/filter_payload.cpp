#include "queue/filter_payload.h"

#include "base/text.h"
#include "payload/arguments.h"
#include "payload/closure.h"
#include "payload/shapes.h"
#include "queue/inspection.h"

#include <algorithm>

namespace qs {
namespace {

bool valueContains(const php::Value& value, const std::string& part) {
    if (value.isInstanceOf(modelIdentifierClass)) {
        return valueContains(value["class"], part) || valueContains(value["id"], part);
    }
    const bool number = value.type == php::Type::Int || value.type == php::Type::Float;
    return (number ? containsAnyCase(*value.toText(), part) : containsAnyCase(value.text, part)) ||
           std::ranges::any_of(value.entries,
                               [&](const php::Entry& entry) { return valueContains(entry.value, part); });
}

bool classMatches(const Payload& payload, const std::string& wanted) {
    const std::string handler = payload.handlerName();
    return namesClass(payload.displayName(), wanted) || namesClass(payload.commandClass(), wanted) ||
           namesClass(handler, wanted) || namesClass(handler.substr(0, handler.find('@')), wanted);
}

bool modelMatches(const php::Value& arguments, std::string_view wanted) {
    const std::size_t hash = wanted.find('#');
    return std::ranges::any_of(modelsOf(arguments), [&](const ModelReference& model) {
        return namesClass(model.className, wanted.substr(0, hash)) &&
               (hash == notFound || std::ranges::count(model.ids(), wanted.substr(hash + 1)) > 0);
    });
}

/// The items of a collection and the attributes of a whole model count as its own.
const php::Value* argumentAt(const php::Value& container, std::string_view path, php::References& references) {
    const std::size_t dot = path.find('.');
    for (const php::Value* holder :
         {&contentsOf(container), isEmbeddedModel(container) ? &container["attributes"] : &container, &container}) {
        if (const php::Value* whole = holder->find(path)) {
            return &references.resolve(*whole);
        }
        if (const php::Value* child = dot == notFound ? nullptr : holder->find(path.substr(0, dot))) {
            return argumentAt(references.resolve(*child), path.substr(dot + 1), references);
        }
    }
    return nullptr;
}

bool argumentMatches(const php::Value& arguments, const php::Value& root, const Filter::Term& term) {
    php::References references(root);
    const php::Value* argument = argumentAt(arguments, term.path, references);
    if (!argument) {
        return false;
    }
    return (argument->isString() ? argument->text : describeValue(*argument)) == term.value ||
           (argument->type == php::Type::Enum && argument->text.ends_with(':' + term.value));
}

} // namespace

bool containsAnyCase(std::string_view text, const std::string& part) {
    const auto isAscii = [](unsigned char byte) { return byte < 0x80; };
    if (std::ranges::all_of(part, isAscii)) {
        const auto lower = [](char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte | 0x20) : byte; };
        return part.empty() || !std::ranges::search(text, part, {}, lower, lower).empty();
    }
    return toQString(text)
        .normalized(QString::NormalizationForm_C)
        .contains(toQString(part).normalized(QString::NormalizationForm_C), Qt::CaseInsensitive);
}

bool namesClass(std::string_view className, std::string_view wanted) {
    const QString name = toQString(cat('\\', className));
    return name.endsWith(toQString(wanted.starts_with('\\') ? std::string(wanted) : cat('\\', wanted)),
                         Qt::CaseInsensitive);
}

bool payloadMatches(const Payload& payload, const Filter::Term& term) {
    const php::Value& data = payload.data();
    const auto inClosure = [&](const auto& matches) {
        const auto closure = openClosure(data["closure"]);
        return closure && matches((*closure)["use"]);
    };
    switch (term.field) {
    case Filter::Field::Class:
        return classMatches(payload, term.value);
    case Filter::Field::Batch:
        return payload.batchId() == term.value;
    case Filter::Field::Model:
        return modelMatches(data, term.value) ||
               inClosure([&](const php::Value& use) { return modelMatches(use, term.value); });
    case Filter::Field::Argument:
        return argumentMatches(argumentsOf(data), data, term) || argumentMatches(givenArguments(data), data, term) ||
               inClosure([&](const php::Value& use) { return argumentMatches(use, use, term); });
    default:
        return containsAnyCase(payload.displayName(), term.value) || containsAnyCase(payload.uuid(), term.value) ||
               valueContains(data, term.value) || valueContains(contextOf(payload), term.value);
    }
}

} // namespace qs
