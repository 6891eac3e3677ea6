#include "views/connect/source_look.h"

#include "base/text.h"
#include "connections/saved.h"
#include "project/location.h"
#include "project/trouble.h"
#include "views/theme.h"

#include <QDir>
#include <QPainter>
#include <QUrl>

namespace qs {

QColor connectionColour(std::string_view name) {
    constexpr auto values = std::to_array<QRgb>({0xe5484d, 0xee8420, 0x2fa85a, 0x14a8b8, 0x3b82f6, 0x9b5de5});
    static_assert(values.size() == connectionColours.size());
    const auto place = static_cast<std::size_t>(std::ranges::find(connectionColours, name) - connectionColours.begin());
    return place < values.size() ? QColor(values.at(place)) : QColor();
}

QIcon dotIcon(const QColor& colour) {
    // Large enough for a display at 300%.
    QPixmap dot(60, 60);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(dot.rect().adjusted(11, 11, -11, -11));
    painter.end();
    return dot;
}

QIcon iconOfSource(const SourceRequest& request) {
    if (const QColor colour = connectionColour(request.saved.colour); colour.isValid()) {
        return dotIcon(colour);
    }
    return themedIcon(isProject(request.location) ? u"folder"_qs
                      : isUrl(request.location)   ? u"database"_qs
                                                  : u"file"_qs);
}

QString titleOfSource(const SourceRequest& request) {
    if (!request.saved.name.empty() || request.location.empty()) {
        return request.location.empty() ? u"Sample shop"_qs : displayText(request.saved.name);
    }
    if (!troubleWith([&] { requireWellFormed(request.location); }).empty()) {
        // Its host or its path may be a piece of its password.
        return u"The URL"_qs;
    }
    const SshLocation parts = SshLocation::of(storableLocation(request.location));
    const QString target = toQString(parts.target);
    const QString name = isUrl(parts.target) ? QUrl(target).host() + QUrl(target).path() : QDir(target).dirName();
    return displayText(cat(name.toStdString(), parts.host.empty() ? "" : " on ", parts.host));
}

} // namespace qs
