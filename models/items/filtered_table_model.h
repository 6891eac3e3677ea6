#pragma once

#include "items/session.h"
#include "items/table_model.h"
#include "queue/filter.h"

namespace qs {

/// Reads its rows in the background after each snapshot, while it is active.
class FilteredTableModel : public SmallTableModel {
    Q_OBJECT

public:
    /// What a read goes by.
    struct Request {
        Filter filter;
        /// Goes up with each new filter.
        int filterNumber = 0;
        std::optional<Snapshot> snapshot;
        /// Null until there is one.
        std::shared_ptr<const Diagnosis> diagnosis;
    };

    /// Runs off the GUI thread, so it must own all that it uses.
    using Reader = std::function<std::vector<Row>(Background::Context&, const Request&)>;

    FilteredTableModel(Session& session, Background& thread, std::vector<Column> columns, Reader reader,
                       QObject* parent);

    void setFilter(Filter filter);
    void setActive(bool active);
    void reload();
    bool isLoading() const { return m_loading; }
    const std::optional<Error>& trouble() const { return m_trouble; }

Q_SIGNALS:
    void statusChanged();

protected:
    /// For how long after the source's last change its rows can still change.
    void setAfterglow(std::chrono::seconds afterglow) { m_afterglow = afterglow; }

private:
    void followSession();

    Session& m_session;
    Background& m_thread;
    Reader m_reader;
    Request m_request;
    bool m_active = false;
    bool m_loading = true;
    bool m_reading = false;
    bool m_stale = false;
    std::chrono::seconds m_afterglow{0};
    std::pair<std::int64_t, std::optional<std::int64_t>> m_seenVersion;
    Steady::time_point m_changedAt;
    Steady::time_point m_nextReadAt;
    std::optional<Error> m_trouble;
    Ticket m_ticket;
};

} // namespace qs
