#pragma once

#include "project/source_request.h"

#include <map>

/// A request's passwords and keys, apart from what may be stored.
namespace qs {

/// By name: "password", "key", "secret", "token", and "failed-password" for the database of a broker's failures.
using NamedSecrets = std::map<std::string, std::string>;

/// Leaves a request that can be stored, and that names what was taken among its `withheld`.
NamedSecrets withholdSecrets(SourceRequest& request);
void supplySecret(SourceRequest& request, const std::string& name, const std::string& secret);

/// The keychain's name for a secret of a saved connection.
std::string keychainEntryOf(const SourceRequest& request, const std::string& name);

/// Supplies what is withheld from the keychain, or else by asking. Throws Error.
SourceRequest withSecrets(SourceRequest request, const std::stop_token& stop);

} // namespace qs
