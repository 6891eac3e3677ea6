#pragma once

#include "items/session.h"
#include "items/table_model.h"
#include "monitor/listing.h"

#include <set>

namespace qs {

/// Waiting or failed jobs. It holds the ids of all matches, and the rows only of those near the screen.
class JobListModel : public TableModel {
    Q_OBJECT

public:
    JobListModel(Session& session, JobKind kind, QObject* parent);

    JobKind kind() const { return m_query.kind; }
    const Session& session() const { return m_session; }
    const Filter& filter() const { return m_query.filter; }
    void setFilter(Filter filter);
    void sort(int column, Qt::SortOrder order) override;
    /// Only an active list follows the database.
    void setActive(bool active);
    /// Reads the list again at once.
    void reload();
    /// Ends the search and keeps its hits. The list then stays as it is until it is resumed or its filter changes.
    void stop();
    void resume() { restart(); }
    bool isStopped() const { return m_stopped; }
    /// From 0 to 1, once a search has taken long enough to notice. It stays 0 where the store cannot tell.
    std::optional<double> progress() const { return m_loading && m_listing ? m_progress : std::nullopt; }

    /// Its age, while the source has changed since and the list is too dear to read again yet.
    std::optional<Seconds> outdatedFor() const;

    /// The list is not yet complete for its filter and order.
    bool isLoading() const { return m_loading; }
    const std::optional<Error>& trouble() const { return m_trouble; }
    const Row* rowAt(int row) const override;

Q_SIGNALS:
    void statusChanged();
    void progressed();

private:
    struct Listing {
        Keys keys;
        RowShift shift;
        /// The first screen's rows, so that it appears whole.
        std::vector<Row> firstRows;
    };

    struct CachedRow {
        Row row;
        std::int64_t generation;
    };

    void restart();
    /// Changes with the rows, and with the keys that read them.
    std::int64_t revision() const;
    void followSession();
    void refreshEnds();
    void show(Listing listing);
    void fetchWantedRows();
    void store(std::vector<Row> rows, std::int64_t generation);

    Session& m_session;
    ListQuery m_query;
    bool m_active = false;
    bool m_loading = true;
    bool m_listing = false;
    bool m_stopped = false;
    std::optional<double> m_progress;
    QTimer m_slowSearch;
    /// Runs while the whole list is too dear to read each second.
    QTimer m_endsTimer;
    std::optional<Error> m_trouble;
    std::optional<std::int64_t> m_listedRevision;
    Steady::time_point m_listedAt;
    Steady::time_point m_nextListingAt;

    /// Rows of an earlier generation are still drawn, until they have been read again.
    std::int64_t m_generation = 0;
    std::int64_t m_seenRevision = 0;
    std::unordered_map<JobId, CachedRow> m_rows;
    mutable std::set<JobId> m_wanted;
    mutable QTimer m_fetchTimer;
    bool m_fetching = false;
    Ticket m_listTicket;
    Ticket m_endsTicket;
    Ticket m_fetchTicket;
};

} // namespace qs
