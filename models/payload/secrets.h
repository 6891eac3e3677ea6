#pragma once

#include "payload/payload.h"

namespace qs {

enum class Secrets { Shown, Masked };

constexpr std::string_view secretMask = "••••••••";

/// "password", "apiKey", "remember_token", "--secret"; not "tokenizer" or "token_id".
bool isSecretName(std::string_view name);

/// Masks all that is stored under such names, also inside strings that are serialized or JSON. True if there was any.
bool maskSecrets(php::Value& value);
bool maskSecrets(Payload& payload);

/// summarizeArguments(), for the window.
std::string summarizeMasked(Payload payload);

} // namespace qs
