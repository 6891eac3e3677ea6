#include "connections/saved.h"

#include "base/error.h"
#include "base/text.h"
#include "connections/connections_file.h"
#include "connections/keychain.h"
#include "connections/secrets.h"
#include "payload/outgoing.h"
#include "project/location.h"

#include <QFileInfo>

namespace qs {
namespace {

bool isSameName(std::string_view one, std::string_view other) {
    return toQString(one).compare(toQString(other), Qt::CaseInsensitive) == 0;
}

bool canBeName(std::string_view text) {
    constexpr qsizetype longestName = 60;
    return !text.empty() && toQString(text).size() <= longestName && !contains(text, "/") &&
           !contains("@-.", text.substr(0, 1)) && text == trimmed(text) && text == printable(text);
}

std::optional<SourceRequest> findSaved(std::string_view name) {
    for (SourceRequest& connection : savedConnections()) {
        if (isSameName(connection.saved.name, name)) {
            return std::move(connection);
        }
    }
    return std::nullopt;
}

void requireSavable(const SourceRequest& request) {
    if (!canBeName(request.saved.name)) {
        throw Error("A connection's name has 1 to 60 characters and no slash, and does not start with @, - or a dot.");
    }
    if (!request.saved.colour.empty() && std::ranges::count(connectionColours, request.saved.colour) == 0) {
        throw Error(cat("There is no colour \"", request.saved.colour, "\"."),
                    cat("Use one of ", join({connectionColours.begin(), connectionColours.end()}, ", "), '.'));
    }
    requireWellFormed(request.location);
    if (!isUrl(request.location) && !QFileInfo::exists(toQString(request.location))) {
        throw Error("There is no such file or folder.", "Name a project's folder, an SQLite file or a URL.");
    }
    if (!request.appKey.empty()) {
        php::Keyring().add(request.appKey);
    }
}

} // namespace

SourceRequest resolveSavedName(SourceRequest request) {
    const std::string word = request.location;
    const bool isPath = QFileInfo::exists(toQString(word));
    const bool isMarked = word.starts_with('@') && !isPath;
    std::optional<SourceRequest> saved;
    try {
        saved = isMarked ? requireSaved(word) : canBeName(word) ? findSaved(word) : std::nullopt;
    } catch (const Error&) {
        // A damaged list must not stand between the user and a file.
        if (!isPath) {
            throw;
        }
    }
    if (!saved) {
        return request;
    }
    if (isPath && saved->location != storableLocation(word)) {
        throw Error(cat('"', word, "\" is both a saved connection and a path."),
                    cat("Write @", word, " for the connection, or ./", word, " for the path."));
    }
    request.location = saved->location;
    request.saved = saved->saved;
    request.withheld = saved->withheld;
    return filledIn(std::move(request), *saved);
}

SourceRequest requireSaved(std::string_view name) {
    name.remove_prefix(name.starts_with('@') ? 1 : 0);
    auto saved = findSaved(name);
    if (!saved) {
        throw Error(canBeName(name) ? cat("There is no saved connection \"", name, "\".")
                                    : "That is no connection's name.",
                    "`queuescope connections` lists them.");
    }
    return std::move(*saved);
}

SaveResult saveConnection(SourceRequest request, const std::stop_token& stop) {
    requireSavable(request);
    request.saved.id = request.saved.id.empty() ? randomUuid() : request.saved.id;
    SourceRequest stored = request;
    const NamedSecrets secrets = withholdSecrets(stored);
    std::set<std::string> heldBefore;
    changeSavedConnections([&](std::vector<SourceRequest>& all) {
        std::erase_if(all, [&](const SourceRequest& other) {
            const bool isOwn = other.saved.id == stored.saved.id;
            if (!isOwn && isSameName(other.saved.name, stored.saved.name)) {
                throw Error(cat("There is a connection \"", other.saved.name, "\" already."),
                            "Choose another name, or remove that one.");
            }
            heldBefore = isOwn ? other.withheld : heldBefore;
            return isOwn;
        });
        all.push_back(stored);
    });
    for (const std::string& name : heldBefore) {
        if (!stored.withheld.contains(name)) {
            keychain::erase(keychainEntryOf(stored, name), stop);
        }
    }
    const bool kept = std::ranges::all_of(secrets, [&](const auto& secret) {
        return keychain::write(keychainEntryOf(stored, secret.first), secret.second, stop);
    });
    return {std::move(request),
            kept ? "" : "No keychain could keep its password or key, so that will be asked for each time."};
}

void removeConnection(const SourceRequest& connection, const std::stop_token& stop) {
    changeSavedConnections([&](std::vector<SourceRequest>& all) {
        std::erase_if(all, [&](const SourceRequest& other) { return other.saved.id == connection.saved.id; });
    });
    for (const std::string& name : connection.withheld) {
        keychain::erase(keychainEntryOf(connection, name), stop);
    }
}

std::string describeAnswer(const ResolvedSource& source, const std::stop_token& stop) {
    const auto workspace = source.open(Access::Read, stop);
    std::vector<std::string> found;
    for (const auto& [what, isThere] : {std::pair{"jobs", workspace->jobs() != nullptr},
                                        {"failures", workspace->failures() != nullptr},
                                        {"batches", workspace->batches() != nullptr},
                                        {"locks", workspace->locks() != nullptr}}) {
        if (isThere) {
            found.emplace_back(what);
        }
    }
    return cat("Connected to ", source.product, " at ", source.location, ". Found: ", join(found, ", "), '.');
}

} // namespace qs
