#pragma once

#include "items/session.h"
#include "monitor/timeline_file.h"

namespace qs {

/// Adds a session's snapshots to the timeline of its source, and keeps that on the disk.
class SampleRecorder : public QObject {
    Q_OBJECT

public:
    explicit SampleRecorder(Session& session);
    ~SampleRecorder() override;

    const Timeline& timeline() const { return m_timeline; }
    /// Why the samples will not outlast this run; empty while all is well.
    const std::optional<Error>& trouble() const { return m_trouble; }

Q_SIGNALS:
    void changed();

private:
    /// When a snapshot was taken, on both clocks.
    struct Sighting {
        double steady;
        double wall;
    };

    void record();
    void save();
    void setTrouble(std::optional<Error> trouble);

    Session& m_session;
    Timeline m_timeline;
    /// Empty for a source that is not live.
    std::optional<TimelineFile> m_file;
    std::optional<Sighting> m_last;
    std::optional<Error> m_trouble;
    QTimer m_saveTimer;
    Background m_disk;
    Ticket m_loading;
    Ticket m_saving;
};

} // namespace qs
