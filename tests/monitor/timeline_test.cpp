#include "monitor/timeline_file.h"
#include "support/database.h"
#include "support/process.h"
#include "support/suite.h"

#include <filesystem>

namespace qs::test {

class TimelineTest : public QObject {
    Q_OBJECT

    /// A multiple of every step.
    static constexpr UnixTime noon = 1'800'000'000;
    static constexpr std::size_t week = chartRanges.size() - 1;

    static void watch(Timeline& timeline, double from, double to, std::int64_t ready, double jobsIn = 0) {
        timeline.add({.counts = {.ready = ready}, .jobsIn = jobsIn}, noon + from, noon + to);
    }

    /// "start=ready", by seconds from noon.
    static std::string depths(const Timeline& timeline, std::size_t range) {
        std::vector<std::string> steps;
        for (const auto& [start, sample] : timeline.samples(range)) {
            steps.push_back(cat(start - noon, '=', static_cast<std::int64_t>(sample.ready)));
        }
        return join(steps, " ");
    }

private Q_SLOTS:
    void aLongStepKeepsThePeakAndTheMeanRate() {
        Timeline timeline;
        watch(timeline, 0, 3, 5, 10);
        watch(timeline, 3, 4, 900, 50);
        watch(timeline, 25, 26, 1);
        COMPARE_TEXT(depths(timeline, 0), "0=5 1=5 2=5 3=900 25=1");
        COMPARE_TEXT(depths(timeline, 1), "0=900 20=1");
        QCOMPARE(timeline.samples(1).at(noon).jobsIn, 20.0);
        QCOMPARE(timeline.samples(week).at(noon).jobsIn, 16.0);
    }

    void everyRangeHoldsTheSameJobsAndNoTimeThatWasNotWatched() {
        Dice dice(9);
        for (int round = 0; round < 50; ++round) {
            Timeline timeline;
            double watched = 0;
            double jobs = 0;
            for (double time = dice.below(5000), end = time + 250; time < end;) {
                const double length = (1 + dice.below(150)) / 10.0;
                if (!dice.oneIn(4)) {
                    const double rate = dice.below(1000);
                    watch(timeline, time, time + length, 1, rate);
                    watched += length;
                    jobs += rate * length;
                }
                time += length;
            }
            for (std::size_t range = 0; range < chartRanges.size(); ++range) {
                double keptSeconds = 0;
                double keptJobs = 0;
                for (const auto& [start, sample] : timeline.samples(range)) {
                    keptSeconds += sample.watched;
                    keptJobs += sample.watched * sample.jobsIn;
                }
                QVERIFY(std::abs(keptSeconds - watched) < 0.01 && std::abs(keptJobs - jobs) < 1);
            }
        }
    }

    void aFortnightOfWatchingLeavesASmallFile() {
        const Database database;
        Timeline timeline;
        constexpr int fortnight = 14 * 86'400;
        for (int time = 0; time < fortnight; time += time < fortnight - 86'400 ? 1800 : 60) {
            watch(timeline, time, time + 60, 3);
        }
        const TimelineFile file(database.source());
        file.add(timeline, noon + fortnight);
        const Timeline kept = file.read();
        for (std::size_t range = 0; range < chartRanges.size(); ++range) {
            QCOMPARE(std::ssize(kept.samples(range)), chartRanges.at(range).length / chartRanges.at(range).step);
            QVERIFY(kept.samples(range) == timeline.samples(range));
        }
        QVERIFY(readFile(file.path()).size() < 120'000);
        QCOMPARE(QFile::permissions(toQString(file.path())) & (QFile::ReadGroup | QFile::ReadOther),
                 QFile::Permissions());
    }

    void twoWindowsKeepEachOthersSamples() {
        const Database database;
        const Database other;
        Timeline first;
        Timeline second;
        watch(first, 0, 2, 1, 10);
        watch(second, 1.5, 3, 2, 20);
        TimelineFile(database.source()).add(first, noon + 3);
        TimelineFile(database.source()).add(second, noon + 3);
        COMPARE_TEXT(depths(TimelineFile(database.source()).read(), 0), "0=1 1=2 2=2");
        QCOMPARE(TimelineFile(database.source()).read().samples(0).at(noon + 1).jobsIn, 10.0);
        COMPARE_TEXT(depths(TimelineFile(other.source()).read(), 0), "");
    }

    void formatOneIsReadAndANewerOneLeftAlone() {
        const Database database;
        const TimelineFile file(database.source());
        const QByteArray record =
            QByteArray::fromHex("0000000a 000000006b49d200 4024000000000000 4008000000000000") + QByteArray(40, '\0');
        writeFile(file.path(), "queuescope samples 1\n" + record.toStdString());
        COMPARE_TEXT(depths(file.read(), 1), "0=3");
        writeFile(file.path(), "queuescope samples 2\nlater");
        VERIFY_CONTAINS(errorOf([&] { file.add({}, noon); }), "a newer Queuescope");
        COMPARE_TEXT(readFile(file.path()), "queuescope samples 2\nlater");
    }

    void aDamagedFileGivesOnlySamplesThatCanBeDrawn() {
        const Database database;
        const TimelineFile file(database.source());
        Timeline timeline;
        watch(timeline, 0, 20, 7, 2);
        file.add(timeline, noon + 20);
        const std::string sound = readFile(file.path());
        Dice dice(3);
        std::size_t rescued = 0;
        for (int round = 0; round < 200; ++round) {
            std::string bytes =
                sound.substr(0, 22 + static_cast<std::size_t>(dice.below(static_cast<int>(sound.size()))));
            bytes.at(21 + static_cast<std::size_t>(dice.below(static_cast<int>(bytes.size()) - 21))) =
                static_cast<char>(dice.pick({0x7f, 0xff, 0}));
            writeFile(file.path(), bytes);
            const Timeline kept = file.read();
            for (const auto& [start, sample] : kept.samples(0)) {
                QVERIFY(sample.watched > 0 && std::isfinite(sample.ready) && sample.ready >= 0 && sample.jobsIn >= 0);
                ++rescued;
            }
        }
        QVERIFY(rescued > 500);
    }

    void theFileOfAForgottenSourceGoes() {
        const Database forgotten;
        const Database recent;
        for (const auto& [database, days] : {std::pair{&forgotten, 8}, {&recent, 6}}) {
            const TimelineFile file(database->source());
            file.add({}, noon);
            std::filesystem::last_write_time(file.path(),
                                             std::filesystem::file_time_type::clock::now() - std::chrono::days(days));
        }
        TimelineFile::removeExpired();
        QVERIFY(!std::filesystem::exists(TimelineFile(forgotten.source()).path()));
        QVERIFY(std::filesystem::exists(TimelineFile(recent.source()).path()));
    }
};

const bool timelineSuite = registerSuite<TimelineTest>();

} // namespace qs::test

#include "timeline_test.moc"
