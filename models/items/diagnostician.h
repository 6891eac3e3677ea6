#pragma once

#include "items/background.h"
#include "monitor/diagnosis.h"
#include "monitor/snapshot.h"

namespace qs {

/// Keeps a diagnosis of the source, on a thread of its own. The dearer that is, the less often it is renewed.
class Diagnostician : public QObject {
    Q_OBJECT

public:
    explicit Diagnostician(Background::Opener open) : m_background(std::move(open)) {}

    /// Null until the first has been made.
    const std::shared_ptr<const Diagnosis>& latest() const { return m_latest; }
    Steady::duration age() const { return Steady::now() - m_endedAt; }
    const std::optional<Error>& trouble() const { return m_trouble; }
    /// The jobs that the one under way has seen; empty while none is.
    std::optional<std::size_t> progress() const { return m_progress; }

    /// Starts one if it is due.
    void follow(const Snapshot& snapshot);
    /// While a page shows it, it is renewed sooner.
    void setWatched(const void* page, bool watched);
    void renew();
    Background& background() { return m_background; }
    /// Ends the one under way, and makes no other until renew().
    void cancel();
    bool isCancelled() const { return m_cancelled; }

Q_SIGNALS:
    void updated();
    void progressed();

private:
    void end(std::optional<Error> trouble, Steady::time_point startedAt);

    std::shared_ptr<const Diagnosis> m_latest;
    std::optional<Error> m_trouble;
    std::optional<std::size_t> m_progress;
    std::set<const void*> m_watchers;
    bool m_cancelled = false;
    std::int64_t m_revision = 0;
    std::optional<std::int64_t> m_seenRevision;
    Steady::time_point m_endedAt = Steady::now();
    Steady::duration m_cost{};
    Background m_background;
    Ticket m_ticket;
};

} // namespace qs
