#include "queue/json_form.h"

#include "base/error.h"
#include "base/text.h"
#include "php/json.h"

#include <QRegularExpression>

#include <algorithm>

namespace qs {

JsonForm::JsonForm(const php::Value& value, std::string file, std::string path)
    : m_value(&value), m_file(std::move(file)), m_path(std::move(path)) {}

JsonForm JsonForm::operator[](std::string_view key) const {
    const bool indexed = !m_value->entries.empty() && m_value->entries.front().integerKey;
    return {(*m_value)[key], m_file,
            indexed ? cat(m_path, '[', key, ']') : cat(m_path, m_path.empty() ? "" : ".", key)};
}

void JsonForm::fail(std::string_view cause) const {
    throw Error(cat(m_file, ": ", m_path.empty() ? "the top level" : m_path, ' ', cause, '.'));
}

void JsonForm::allowKeys(const std::vector<std::string_view>& keys) const {
    for (const auto& [key, member] : members()) {
        if (std::ranges::find(keys, key) == keys.end()) {
            member.fail(cat("is not a known key here; use ", join({keys.begin(), keys.end()}, ", ")));
        }
    }
}

std::vector<JsonForm> JsonForm::items() const {
    if (isSet() && !m_value->isList()) {
        fail("must be a list");
    }
    std::vector<JsonForm> forms;
    forms.reserve(m_value->entries.size());
    for (const php::Entry& entry : m_value->entries) {
        forms.emplace_back(entry.value, m_file, cat(m_path, '[', entry.key, ']'));
    }
    return forms;
}

std::vector<std::pair<std::string, JsonForm>> JsonForm::members() const {
    if (isSet() && (!m_value->isArray() || (m_value->isList() && !m_value->entries.empty()))) {
        fail("must be an object");
    }
    std::vector<std::pair<std::string, JsonForm>> forms;
    forms.reserve(m_value->entries.size());
    for (const php::Entry& entry : m_value->entries) {
        forms.emplace_back(entry.key, JsonForm(entry.value, m_file, cat(m_path, m_path.empty() ? "" : ".", entry.key)));
    }
    return forms;
}

std::string JsonForm::text() const {
    const std::string_view given = trimmed(m_value->stringOrEmpty());
    if (given.empty()) {
        fail(isSet() ? "must be text that is not empty" : "is missing");
    }
    return std::string(given);
}

std::vector<std::string> JsonForm::texts() const {
    std::vector<std::string> found;
    for (const JsonForm& item : items()) {
        if (!item.value().isString()) {
            item.fail("must be text");
        }
        found.push_back(item.value().text);
    }
    return found;
}

std::string JsonForm::classNameIn(std::string_view name) const {
    static const QRegularExpression shape(uR"(\A(?:[\p{L}_][\p{L}\p{N}_]*\\)*[\p{L}_][\p{L}\p{N}_]*\z)"_qs);
    name.remove_prefix(name.starts_with('\\') ? 1 : 0);
    if (!shape.match(toQString(name)).hasMatch()) {
        fail(R"(is not a PHP class name such as "App\\Jobs\\SendInvoice")");
    }
    return std::string(name);
}

std::optional<bool> JsonForm::flag() const {
    if (isSet() && m_value->type != php::Type::Bool) {
        fail("must be true or false");
    }
    return isSet() ? std::optional(m_value->isTrue()) : std::nullopt;
}

std::optional<std::int64_t> JsonForm::amount() const {
    const auto number = m_value->toInteger();
    const bool fraction =
        number && m_value->type == php::Type::Float && m_value->toReal() != static_cast<double>(*number);
    if (isSet() && (!number || fraction || number < 0 || number > longestSpan)) {
        fail(cat("must be a whole number from 0 to ", longestSpan));
    }
    return number;
}

std::vector<std::string_view> JsonForm::withJobOptionKeys(std::vector<std::string_view> others) {
    others.insert(others.end(), {"tries", "backoff", "timeout", "maxExceptions", "failOnTimeout", "retryFor",
                                 "deleteWhenMissingModels"});
    return others;
}

JobOptions JsonForm::jobOptions() const {
    const JsonForm& self = *this;
    JobOptions options{.tries = self["tries"].amount(),
                       .maxExceptions = self["maxExceptions"].amount(),
                       .timeout = self["timeout"].amount(),
                       .failOnTimeout = self["failOnTimeout"].flag(),
                       .deleteWhenMissingModels = self["deleteWhenMissingModels"].flag()};
    const JsonForm backoff = self["backoff"];
    for (const JsonForm& step : backoff.value().isArray() ? backoff.items() : std::vector{backoff}) {
        if (step.isSet()) {
            options.backoff.push_back(*step.amount());
        }
    }
    return options;
}

php::Value parseJsonFile(std::string_view text, std::string_view file) {
    if (trimmed(text).empty()) {
        throw Error(cat(file, " is empty."));
    }
    try {
        return php::decodeJson(text, php::JsonSource::Person);
    } catch (const Error& error) {
        const bool backslash = contains(error.what(), "after backslash");
        throw Error(cat(file, ": ", error.what()),
                    backslash ? "In JSON, write each backslash of a class name twice." : "");
    }
}

} // namespace qs
