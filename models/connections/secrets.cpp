#include "connections/secrets.h"

#include "base/error.h"
#include "base/text.h"
#include "connections/keychain.h"
#include "project/location.h"

#include <QUrl>

namespace qs {
namespace {

/// As when it is opened, the query beats the part before the host.
std::string passwordIn(const std::string& url) {
    const std::string inQuery = queryValueOf(url, "password");
    return inQuery.empty() && isUrl(url) && !isRemoteProject(url) ? QUrl(toQString(url)).password().toStdString()
                                                                  : inQuery;
}

std::string titleOfSecret(const std::string& name) {
    return name == "key"               ? "APP_KEY"
           : name == "failed-password" ? "password of the failures' database"
           : name == "token"           ? "session token"
           : name == "secret"          ? "secret key"
                                       : "password";
}

} // namespace

NamedSecrets withholdSecrets(SourceRequest& request) {
    const std::string& url = request.location;
    NamedSecrets secrets{{"password", passwordIn(url).empty() ? request.password : passwordIn(url)},
                         {"key", request.appKey},
                         {"secret", queryValueOf(url, "secret")},
                         {"token", queryValueOf(url, "token")},
                         {"failed-password", passwordIn(queryValueOf(url, "failed"))}};
    std::erase_if(secrets, [](const auto& secret) { return secret.second.empty(); });
    for (const auto& [name, secret] : secrets) {
        request.withheld.insert(name);
    }
    request.location = storableLocation(url);
    request.envFile = storableLocation(request.envFile);
    request.password.clear();
    request.appKey.clear();
    return secrets;
}

void supplySecret(SourceRequest& request, const std::string& name, const std::string& secret) {
    std::string& url = request.location;
    if (name == "password") {
        request.password = secret;
    } else if (name == "key") {
        request.appKey = secret;
    } else if (const std::string tables = queryValueOf(url, "failed"); name == "failed-password") {
        url = isUrl(tables) ? withQueryValue(url, "failed", withQueryValue(tables, "password", secret)) : url;
    } else if (name == "secret" || name == "token") {
        url = withQueryValue(url, name, secret);
    }
    request.withheld.erase(name);
}

std::string keychainEntryOf(const SourceRequest& request, const std::string& name) {
    return cat(request.saved.id, '/', name);
}

SourceRequest withSecrets(SourceRequest request, const std::stop_token& stop) {
    SourceRequest bare = request;
    const NamedSecrets given = withholdSecrets(bare);
    const std::string& title = request.saved.name.empty() ? bare.location : request.saved.name;
    for (const std::string& name : std::exchange(request.withheld, {})) {
        if (given.contains(name)) {
            continue;
        }
        const bool isSaved = !request.saved.id.empty();
        auto secret = isSaved ? keychain::read(keychainEntryOf(request, name), stop) : std::nullopt;
        if (!secret && request.ask) {
            secret = request.ask({.title = "Enter the " + titleOfSecret(name),
                                  .text = cat("The ", titleOfSecret(name), " for ", title,
                                              isSaved ? " is not in a keychain." : " is not saved.")},
                                 stop);
        }
        if (!secret) {
            throw Error(cat("The ", titleOfSecret(name), " for ", title, " was not given."),
                        request.ask ? ""
                                    : "It is in no keychain, and there is no terminal to ask on. Save the connection "
                                      "without it, and with an --env-file that has it.");
        }
        supplySecret(request, name, *secret);
    }
    return request;
}

} // namespace qs
