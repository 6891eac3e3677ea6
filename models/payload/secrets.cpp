#include "payload/secrets.h"

#include "base/text.h"
#include "payload/arguments.h"
#include "payload/command.h"
#include "payload/shapes.h"
#include "php/json.h"
#include "php/salvage.h"
#include "php/serialization.h"

#include <QRegularExpression>

namespace qs {
namespace {

class Masker {
public:
    /// `secret` says that the value is stored under a secret's name.
    bool mask(php::Value& value, bool secret) {
        // A model's key is no secret, even when the model is a token.
        if (value.isInstanceOf(modelIdentifierClass)) {
            return false;
        }
        const bool telling =
            value.isString() ? !value.text.empty()
                             : value.type == php::Type::Int || value.type == php::Type::Float || value.isReference();
        if (secret && telling) {
            value = {.type = php::Type::String, .identity = value.identity, .text = std::string(secretMask)};
            return true;
        }
        bool found = (value.isString() && maskInside(value.text));
        for (php::Entry& entry : value.entries) {
            // A model's "casts" name its password, and hold only "hashed".
            if (!isEmbeddedModelCasts(value, entry)) {
                found |= mask(entry.value, secret || (!entry.integerKey && isSecret(entry.name())));
            }
        }
        return found;
    }

private:
    static bool isEmbeddedModelCasts(const php::Value& value, const php::Entry& entry) {
        return value.isObject() && entry.name() == "casts" && entry.visibility() == php::Visibility::Protected;
    }

    bool isSecret(std::string_view name) {
        const auto [known, added] = m_names.try_emplace(std::string(name));
        if (added) {
            known->second = isSecretName(name);
        }
        return known->second;
    }

    bool maskInside(std::string& text) {
        constexpr int deepest = 8;
        // Opis puts its signature first.
        const std::size_t start = text.starts_with('@') ? text.find('.') + 1 : 0;
        const bool serialized = php::looksSerialized(std::string_view(text).substr(start));
        if (!serialized && !text.starts_with('{') && !text.starts_with('[') && !text.starts_with("@{")) {
            return false;
        }
        if (m_depth == deepest) {
            text = secretMask;
            return true;
        }
        const std::string prefix = text.substr(0, serialized ? start : text.find_first_of("{["));
        const std::string_view body = std::string_view(text).substr(prefix.size());
        php::Value inner = (serialized ? php::salvageSerialized(body) : php::salvageJson(body)).value;
        ++m_depth;
        const bool found = mask(inner, false);
        --m_depth;
        if (found) {
            text = prefix + (serialized ? php::serialize(inner) : php::encodeJson(inner));
        }
        return found;
    }

    std::unordered_map<std::string, bool> m_names;
    int m_depth = 0;
};

} // namespace

bool isSecretName(std::string_view name) {
    static const QRegularExpression wordStart(u"(?<=[a-z0-9])(?=[A-Z])|[^A-Za-z0-9]+"_qs);
    static const QRegularExpression secret(
        u"(pass(word|wd|phrase|code)|secret|token|credential|(api|private|access|secret|signing|encryption|app|license)"
        u"_?key|"
        "(^|_)(pass|pwd|pin|otp|cvv|cvc|jwt|bearer|cookie|authorization|card_?number|recovery_code))s?"
        "(_(hash|confirmation|value|plain|text|string|[0-9]+))?[0-9]*$"_qs,
        QRegularExpression::CaseInsensitiveOption);
    constexpr std::size_t longest = 80;
    return toQString(name.substr(name.size() - std::min(name.size(), longest)))
        .replace(wordStart, u"_"_qs)
        .contains(secret);
}

bool maskSecrets(php::Value& value) {
    return Masker().mask(value, false);
}

bool maskSecrets(Payload& payload) {
    const bool inCommand = payload.command && maskSecrets(*payload.command);
    return maskSecrets(payload.envelope) || inCommand;
}

std::string summarizeMasked(Payload payload) {
    maskSecrets(payload.command ? *payload.command : payload.envelope);
    return summarizeArguments(payload);
}

} // namespace qs
