#include "views/preferences.h"

#include "base/text.h"
#include "project/location.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace qs {
namespace {

QString settingsFile() {
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + u"/queuescope"_qs;
    QDir().mkpath(folder);
    QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    return folder + u"/settings.ini"_qs;
}

} // namespace

Preferences::Preferences() : QSettings(settingsFile(), QSettings::IniFormat) {
    if (!contains("format")) {
        setValue("format", 1);
    }
}

std::string Preferences::lastLocation() const {
    return value("lastSource").toString().toStdString();
}

SourceRequest Preferences::recall(const std::string& location) const {
    const auto stored = [&](const QString& name) {
        const QVariant found = value(sourceKey(location, name));
        return found.isValid() ? std::optional(found.toString().toStdString()) : std::nullopt;
    };
    return {.location = location,
            .envFile = stored(u"envFile"_qs).value_or(""),
            .connection = stored(u"connection"_qs).value_or(""),
            .laravelVersion = stored(u"laravel"_qs).value_or(""),
            .cachePrefix = stored(u"cachePrefix"_qs),
            .tablePrefix = stored(u"tablePrefix"_qs),
            .usePhp = stored(u"usePhp"_qs) != "no",
            .phpCommand = stored(u"php"_qs).value_or(""),
            .databaseHost = stored(u"databaseHost"_qs).value_or("")};
}

void Preferences::remember(const SourceRequest& request) {
    const auto store = [&](const QString& name, const std::optional<std::string>& text) {
        text ? setValue(sourceKey(request.location, name), toQString(*text))
             : remove(sourceKey(request.location, name));
    };
    setValue("lastSource", toQString(storableLocation(request.location)));
    store(u"envFile"_qs, storableLocation(request.envFile));
    store(u"connection"_qs, request.connection);
    store(u"laravel"_qs, request.laravelVersion);
    store(u"cachePrefix"_qs, request.cachePrefix);
    store(u"tablePrefix"_qs, request.tablePrefix);
    if (isProjectFolder(request.location)) {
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
