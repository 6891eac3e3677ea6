#pragma once

#include "items/background.h"
#include "items/diagnostician.h"
#include "items/opened_source.h"
#include "monitor/trend.h"

#include <QTimer>

namespace qs {

/// An open source: its live counts, and the threads that read and write it for the window.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(OpenedSource opened);

    const OpenedSource& opened() const { return m_opened; }
    const Settings& settings() const { return m_opened.source.settings; }
    UnixTime now() const { return settings().now(); }

    /// Empty until the first one has been taken.
    const std::optional<Snapshot>& snapshot() const { return m_snapshot; }
    const Trend& trend() const { return m_trend; }
    Steady::duration snapshotAge() const { return Steady::now() - m_snapshotAt; }
    /// As Snapshot::workIn(), for a read of that many rows which ends now.
    Steady::duration workSince(Steady::time_point start, std::int64_t rows) const;
    /// Why the snapshot is stale; empty while all is well.
    const std::optional<Error>& trouble() const { return m_trouble; }
    void refresh();
    void refreshEverything() {
        Q_EMIT refreshWanted();
        refresh();
    }

    /// For reads that may take seconds, and for those that a person is waiting on.
    Background& scanner() { return m_scanner; }
    Background& fetcher() { return m_fetcher; }
    /// For long reads that must not hold up a list.
    Background& analyst() { return m_analyst; }
    Diagnostician& diagnostician() { return m_diagnostician; }
    History history() const { return History(m_opened.source); }

    /// A production or remote source opens locked. Nothing can write until it is unlocked.
    bool isLocked() const { return m_locked; }
    void setLocked(bool locked);
    /// Throws the Error to show when writing is not allowed.
    void requireUnlocked() const;

    /// As Background::run(), on the one thread that may write.
    template <typename Work, typename Done>
    [[nodiscard]] Ticket write(Work work, Done done, Background::ErrorHandler failed) {
        try {
            requireUnlocked();
        } catch (const Error& error) {
            failed(error);
            return {};
        }
        // A migration may have added a column since, which a deleted row must take along.
        m_writer.forgetWorkspace();
        return m_writer.run(std::move(work), std::move(done), std::move(failed));
    }

    void setTraffic(bool on);
    bool hasTraffic() const { return m_trafficTimer.isActive(); }

Q_SIGNALS:
    /// A snapshot was taken, or could not be.
    void updated();
    /// The user has asked for it, so lists need not spare the source.
    void refreshWanted();
    void lockChanged();
    void trafficDispatched(const std::vector<qs::Dispatched>& receipts);

private:
    void accept(Snapshot snapshot, bool reopened);
    void scheduleRefresh(Steady::duration cost);
    void dispatchTraffic();

    OpenedSource m_opened;
    bool m_locked;
    std::optional<Snapshot> m_snapshot;
    Steady::time_point m_snapshotAt = Steady::now();
    std::optional<Error> m_trouble;
    Trend m_trend;
    /// Used on the monitor's thread alone.
    SnapshotTaker m_taker;
    int m_takerOpening = 0;
    /// When the monitor last looked for the tables, and the revision then.
    Steady::time_point m_openedAt;
    std::int64_t m_revisionAtOpening = 0;
    Steady::duration m_snapshotCost{};
    QTimer m_silenceTimer;
    QTimer m_refreshTimer;
    QTimer m_trafficTimer;
    std::int64_t m_trafficSecond = 0;

    Background m_monitor;
    Background m_scanner;
    Background m_fetcher;
    Background m_analyst;
    Diagnostician m_diagnostician;
    Background m_writer;
    Ticket m_refreshing;
    Ticket m_dispatching;
};

} // namespace qs
