#include "project/location.h"

#include "base/text.h"
#include "project/database_config.h"
#include "project/ssh/destination.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>
#include <QUrlQuery>

namespace qs {
namespace {

constexpr std::string_view sshScheme = "ssh://";

std::string percentEncoded(std::string_view text, const char* kept) {
    return QByteArrayView(text).toByteArray().toPercentEncoding(kept).toStdString();
}

std::string percentDecoded(std::string_view text) {
    return QByteArray::fromPercentEncoding(QByteArrayView(text).toByteArray()).toStdString();
}

std::vector<std::string> queryItemsOf(std::string_view location) {
    const std::size_t start = isUrl(location) && !isRemoteProject(location) ? location.find('?') : notFound;
    return start == notFound ? std::vector<std::string>() : split(location.substr(start + 1), '&');
}

} // namespace

bool isUrl(std::string_view location) {
    static const QRegularExpression scheme(uR"(\A[A-Za-z][A-Za-z0-9+]*://)"_qs);
    return scheme.match(toQString(location)).hasMatch();
}

bool isProjectFolder(const std::string& location) {
    return !location.empty() && !isUrl(location) && QFileInfo(toQString(location)).isDir();
}

bool isRemoteProject(std::string_view location) {
    return location.starts_with(sshScheme);
}

bool isProject(const std::string& location) {
    return isRemoteProject(location) || isProjectFolder(location);
}

std::string storableLocation(const std::string& location) {
    if (isRemoteProject(location)) {
        // QUrl would put the host in lower case, and ssh's config tells the cases apart.
        static const QRegularExpression password(uR"(\A(ssh://[^/:]*):[^/]*@)"_qs);
        return toQString(location).replace(password, uR"(\1@)"_qs).toStdString();
    }
    if (!isUrl(location)) {
        return location.empty() ? location : QFileInfo(toQString(location)).absoluteFilePath().toStdString();
    }
    QUrl url(toQString(location));
    QUrlQuery query(url);
    for (const char* secret : {"password", "secret", "token"}) {
        query.removeAllQueryItems(QLatin1String(secret));
    }
    if (const QString tables = query.queryItemValue(u"failed"_qs, QUrl::FullyDecoded); !tables.isEmpty()) {
        query.removeAllQueryItems(u"failed"_qs);
        const QByteArray storable = QUrl::toPercentEncoding(toQString(storableLocation(tables.toStdString())), ":/");
        query.addQueryItem(u"failed"_qs, QString::fromLatin1(storable));
    }
    url.setQuery(query);
    return url.toString(QUrl::RemovePassword | QUrl::RemoveFragment | QUrl::FullyEncoded).toStdString();
}

void requireWellFormed(const std::string& location) {
    const SshLocation parts = SshLocation::of(location);
    if (!parts.host.empty() || isRemoteProject(location)) {
        ssh::Destination::parse(parts.host);
    }
    for (const std::string& url : {parts.target, queryValueOf(location, "failed")}) {
        if (isUrl(url)) {
            flattenConnection(php::Value::array().add("url", php::Value::string(url)));
        }
    }
}

std::string queryValueOf(std::string_view location, std::string_view name) {
    std::string value;
    for (const std::string& item : queryItemsOf(location)) {
        value = item.starts_with(cat(name, '=')) ? percentDecoded(item.substr(name.size() + 1)) : value;
    }
    return value;
}

std::string withQueryValue(std::string_view url, std::string_view name, std::string_view value) {
    std::vector<std::string> items = queryItemsOf(url);
    std::erase_if(items, [&](const std::string& item) { return item.starts_with(cat(name, '=')); });
    if (!value.empty()) {
        items.push_back(cat(name, '=', percentEncoded(value, name == "ssh" ? ":@" : ":/")));
    }
    return cat(url.substr(0, url.find('?')), items.empty() ? "" : "?", join(items, "&"));
}

SshLocation SshLocation::of(const std::string& location) {
    if (!isRemoteProject(location)) {
        std::string via = queryValueOf(location, "ssh");
        return {via, via.empty() ? location : withQueryValue(location, "ssh", "")};
    }
    const std::size_t slash = std::min(location.find('/', sshScheme.size()), location.size());
    const std::string folder = percentDecoded(location.substr(slash));
    return {location.substr(sshScheme.size(), slash - sshScheme.size()),
            folder.starts_with("/~") ? folder.substr(1) : folder};
}

std::string SshLocation::joined() const {
    if (host.empty()) {
        return target;
    }
    const std::string checked = ssh::Destination::parse(host).text();
    if (isRemoteProject(target)) {
        return SshLocation{host, of(target).target}.joined();
    }
    if (isUrl(target)) {
        return withQueryValue(target, "ssh", checked);
    }
    const char* start = target.starts_with('/') ? "" : target.starts_with('~') ? "/" : "/~/";
    return cat(sshScheme, checked, start, percentEncoded(target, "/"));
}

} // namespace qs
