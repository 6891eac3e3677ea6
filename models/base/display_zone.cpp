#include "base/display_zone.h"

#include <QDateTime>
#include <QTimeZone>

#include <mutex>

namespace qs {
namespace {

struct DisplayZone {
    std::mutex mutex;
    /// Not valid for UTC, which needs no zone database.
    QTimeZone zone;
};

DisplayZone& displayZone() {
    static DisplayZone shared;
    return shared;
}

std::string inDisplayZone(UnixTime time, QStringView format) {
    const std::scoped_lock lock(displayZone().mutex);
    const QTimeZone& zone = displayZone().zone;
    return (zone.isValid() ? QDateTime::fromSecsSinceEpoch(time, zone) : QDateTime::fromSecsSinceEpoch(time, Qt::UTC))
        .toString(format)
        .toStdString();
}

constexpr QStringView wholeTimeFormat = u"yyyy-MM-dd HH:mm:ss t";

} // namespace

void setDisplayZone(const std::string& zone) {
    const std::scoped_lock lock(displayZone().mutex);
    displayZone().zone = zone == "UTC" ? QTimeZone() : QTimeZone(QByteArray::fromStdString(zone));
}

std::string displayedTimeOfDay(UnixTime time) {
    return inDisplayZone(time, u"HH:mm:ss");
}

std::string displayedTime(UnixTime time) {
    return inDisplayZone(time, wholeTimeFormat);
}

std::string utcTime(UnixTime time) {
    return QDateTime::fromSecsSinceEpoch(time, Qt::UTC).toString(wholeTimeFormat).toStdString();
}

} // namespace qs
