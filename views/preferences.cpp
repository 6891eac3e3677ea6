#include "views/preferences.h"

#include "base/text.h"
#include "connections/config_folder.h"
#include "connections/connections_file.h"
#include "connections/secrets.h"
#include "project/location.h"
#include "project/trouble.h"

#include <QCryptographicHash>

namespace qs {

Preferences::Preferences() : QSettings(makeConfigFolder() + u"/settings.ini"_qs, QSettings::IniFormat) {
    if (!contains("format")) {
        setValue("format", 1);
    }
}

std::optional<SourceRequest> Preferences::lastSource() const {
    const std::string id = value("lastConnection").toString().toStdString();
    if (id.empty()) {
        return recall(value("lastSource").toString().toStdString());
    }
    std::vector<SourceRequest> saved;
    // The welcome page reports a file that cannot be read.
    troubleWith([&] { saved = savedConnections(); });
    const auto found = std::ranges::find(saved, id, [](const SourceRequest& one) { return one.saved.id; });
    return found == saved.end() ? std::nullopt : std::optional(*found);
}

void Preferences::setLastSource(const SourceRequest& request) {
    // A saved connection's location alone would open without its read-only switch.
    setValue("lastSource", toQString(request.saved.id.empty() ? storableLocation(request.location) : ""));
    setValue("lastConnection", toQString(request.saved.id));
}

std::vector<SourceRequest> Preferences::recentSources() const {
    std::vector<SourceRequest> sources;
    for (const QString& location : value("recent").toStringList()) {
        sources.push_back(recall(location.toStdString()));
    }
    return sources;
}

void Preferences::dropFromRecent(const std::string& location) {
    QStringList recent = value("recent").toStringList();
    recent.removeAll(toQString(storableLocation(location)));
    setValue("recent", recent);
}

SourceRequest Preferences::recall(const std::string& location) const {
    const auto stored = [&](const QString& name) {
        const QVariant found = value(sourceKey(location, name));
        return found.isValid() ? std::optional(found.toString().toStdString()) : std::nullopt;
    };
    const std::vector<std::string> secrets = split(stored(u"secrets"_qs).value_or(""), ' ');
    return {.location = location,
            .envFile = stored(u"envFile"_qs).value_or(""),
            .connection = stored(u"connection"_qs).value_or(""),
            .laravelVersion = stored(u"laravel"_qs).value_or(""),
            .cachePrefix = stored(u"cachePrefix"_qs),
            .tablePrefix = stored(u"tablePrefix"_qs),
            .usePhp = stored(u"usePhp"_qs) != "no",
            .phpCommand = stored(u"php"_qs).value_or(""),
            .databaseHost = stored(u"databaseHost"_qs).value_or(""),
            .withheld = {secrets.begin(), secrets.end()}};
}

void Preferences::remember(const SourceRequest& request) {
    const auto store = [&](const QString& name, const std::optional<std::string>& text) {
        text ? setValue(sourceKey(request.location, name), toQString(*text))
             : remove(sourceKey(request.location, name));
    };
    setLastSource(request);
    if (request.location.empty() || !request.saved.id.empty()) {
        return;
    }
    constexpr qsizetype mostRecent = 8;
    SourceRequest bare = request;
    withholdSecrets(bare);
    dropFromRecent(bare.location);
    setValue("recent", QStringList(toQString(bare.location)) + value("recent").toStringList().mid(0, mostRecent - 1));
    store(u"secrets"_qs, join({bare.withheld.begin(), bare.withheld.end()}, " "));
    store(u"envFile"_qs, bare.envFile);
    store(u"connection"_qs, request.connection);
    store(u"laravel"_qs, request.laravelVersion);
    store(u"cachePrefix"_qs, request.cachePrefix);
    store(u"tablePrefix"_qs, request.tablePrefix);
    if (isProject(request.location)) {
        store(u"usePhp"_qs, request.usePhp ? "yes" : "no");
        store(u"php"_qs, request.phpCommand);
        store(u"databaseHost"_qs, request.databaseHost);
    }
}

QString Preferences::sourceKey(const std::string& location, const QString& name) {
    const QByteArray hash =
        QCryptographicHash::hash(QByteArrayView(storableLocation(location)), QCryptographicHash::Sha256);
    return u"source-%1/%2"_qs.arg(QString::fromLatin1(hash.toHex().left(16)), name);
}

} // namespace qs
