#include "monitor/timeline_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <QDataStream>
#include <QFile>

#include <algorithm>

namespace qs {
namespace {

constexpr std::string_view samplesFolder = "samples";
constexpr std::string_view samplesHeading = "queuescope samples 1\n";
constexpr std::array storedFigures{&Sample::watched, &Sample::ready,   &Sample::delayed, &Sample::reserved,
                                   &Sample::jobsIn,  &Sample::jobsOut, &Sample::failures};

bool isPlausible(const Sample& sample) {
    return sample.watched > 0 && std::ranges::all_of(storedFigures, [&](auto figure) {
               return sample.*figure >= 0 && sample.*figure < 1e15;
           });
}

} // namespace

TimelineFile::TimelineFile(const Source& source) {
    std::string identity = cat(source.location, '\n', source.jobsTable, '\n', source.settings.connection);
    for (const auto& [connection, retryAfter] : source.settings.otherConnections) {
        identity += '\n' + connection;
    }
    m_name = hashedName(identity) + ".samples";
}

std::string TimelineFile::path() const {
    return cat(stateFolder(samplesFolder), '/', m_name);
}

Timeline TimelineFile::read() const {
    const std::string bytes = QFile::exists(toQString(path())) ? readInput(path()) : "";
    if (!bytes.starts_with(samplesHeading)) {
        if (bytes.starts_with("queuescope samples ") && bytes.size() >= samplesHeading.size()) {
            throw Error(cat(path(), " was written by a newer Queuescope."));
        }
        return {};
    }
    Timeline timeline;
    QDataStream stream(QByteArray::fromStdString(bytes.substr(samplesHeading.size())));
    while (!stream.atEnd()) {
        qint32 step = 0;
        qint64 start = 0;
        Sample sample;
        stream >> step >> start;
        std::ranges::for_each(storedFigures, [&](auto figure) { stream >> sample.*figure; });
        const auto* range = std::ranges::find(chartRanges, step, &ChartRange::step);
        if (stream.status() != QDataStream::Ok || range == chartRanges.end() || start % step != 0 ||
            !isPlausible(sample)) {
            break;
        }
        timeline.samples(static_cast<std::size_t>(range - chartRanges.begin())).emplace(start, sample);
    }
    return timeline;
}

void TimelineFile::add(Timeline timeline, UnixTime now) const {
    timeline.merge(read(), now);
    QByteArray records;
    QDataStream stream(&records, QIODevice::WriteOnly);
    for (std::size_t range = 0; range < chartRanges.size(); ++range) {
        for (const auto& [start, sample] : timeline.samples(range)) {
            stream << static_cast<qint32>(chartRanges.at(range).step) << static_cast<qint64>(start);
            for (const auto figure : storedFigures) {
                stream << sample.*figure;
            }
        }
    }
    writeOutput(path(), [&](const auto& write) { write(cat(samplesHeading, records.toStdString())); });
}

void TimelineFile::removeExpired() {
    removeOldState(samplesFolder, std::chrono::seconds(chartRanges.back().length));
}

} // namespace qs
