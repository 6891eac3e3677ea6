#include "project/location.h"

#include "base/text.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>
#include <QUrlQuery>

namespace qs {

bool isUrl(std::string_view location) {
    static const QRegularExpression scheme(uR"(\A[A-Za-z][A-Za-z0-9+]*://)"_qs);
    return scheme.match(toQString(location)).hasMatch();
}

bool isProjectFolder(const std::string& location) {
    return !location.empty() && !isUrl(location) && QFileInfo(toQString(location)).isDir();
}

std::string storableLocation(const std::string& location) {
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

} // namespace qs
