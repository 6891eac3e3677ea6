#pragma once

#include "items/session.h"
#include "items/table_model.h"
#include "queue/filter.h"

/// The tables that are read whole: queues, batches and locks.
namespace qs {

/// One row for each queue that has jobs, or has had lately.
class QueueTableModel : public SmallTableModel {
public:
    QueueTableModel(Session& session, QObject* parent);

    /// The state that a column counts.
    static std::optional<JobState> stateOfColumn(int column);
    void update();

private:
    Session& m_session;
};

/// Reads its rows in the background after each snapshot, while it is active.
class FilteredTableModel : public SmallTableModel {
    Q_OBJECT

public:
    FilteredTableModel(Session& session, std::vector<Column> columns, QObject* parent);

    void setFilter(Filter filter);
    void setActive(bool active);
    bool isLoading() const { return m_loading; }
    const std::optional<Error>& trouble() const { return m_trouble; }

Q_SIGNALS:
    void statusChanged();

protected:
    /// Runs off the GUI thread, so it must own all that it uses.
    using Reader = std::function<std::vector<Row>(Workspace&, const Filter&)>;
    void setReader(Reader reader) { m_reader = std::move(reader); }

private:
    void reload();

    Session& m_session;
    Reader m_reader;
    Filter m_filter;
    bool m_active = false;
    bool m_loading = true;
    bool m_reading = false;
    std::pair<std::int64_t, std::optional<std::int64_t>> m_seenVersion;
    Steady::time_point m_changedAt;
    std::optional<Error> m_trouble;
    Ticket m_ticket;
};

class BatchTableModel : public FilteredTableModel {
public:
    BatchTableModel(Session& session, QObject* parent);

    static constexpr int progressColumn = 2;
};

class LockTableModel : public FilteredTableModel {
public:
    LockTableModel(Session& session, QObject* parent);

    /// The column that holds the job's class, with the full name as its tooltip.
    static constexpr int classColumn = 1;
};

} // namespace qs
