#include "items/filtered_table_model.h"

namespace qs {

FilteredTableModel::FilteredTableModel(Session& session, Background& thread, std::vector<Column> columns, Reader reader,
                                       QObject* parent)
    : SmallTableModel(
          std::move(columns), [&session] { return session.now(); }, parent),
      m_session(session),
      m_thread(thread),
      m_reader(std::move(reader)) {
    connect(&session, &Session::updated, this, &FilteredTableModel::followSession);
}

void FilteredTableModel::followSession() {
    const auto& snapshot = m_session.snapshot();
    const auto version = snapshot ? std::pair(snapshot->revision, snapshot->heldLocks) : m_seenVersion;
    if (const auto before = std::exchange(m_seenVersion, version); before != version) {
        // The first sight of a source is no change in it.
        m_changedAt = before.first == 0 ? m_changedAt : Steady::now();
        m_stale = true;
    }
    const bool unseenChanges = !m_session.settings().cacheIsInDatabase || m_request.filter.driftsWithTime();
    if (!m_reading && Steady::now() >= m_nextReadAt &&
        (m_stale || m_trouble || unseenChanges || Steady::now() - m_changedAt < m_afterglow)) {
        reload();
    }
    announceChangedCells();
}

void FilteredTableModel::setFilter(Filter filter) {
    m_request.filter = std::move(filter);
    ++m_request.filterNumber;
    reload();
}

void FilteredTableModel::setActive(bool active) {
    m_active = active;
    // A rate needs a second look, even at an unchanged source.
    m_changedAt = std::max(m_changedAt, Steady::now() - m_afterglow + std::chrono::seconds(2));
    if (constexpr int mostKeptHidden = 2000; !active && rowCount() > mostKeptHidden) {
        m_loading = true;
        m_request.diagnosis.reset();
        setRows({});
    }
    reload();
}

void FilteredTableModel::reload() {
    m_reading = m_active;
    m_stale = false;
    m_ticket = {};
    if (!m_active) {
        return;
    }
    const auto ended = [this, startedAt = Steady::now()](std::optional<Error> trouble) {
        m_trouble = std::move(trouble);
        m_reading = m_loading = false;
        m_nextReadAt = Steady::now() + m_session.workSince(startedAt, rowCount()) * 40;
        Q_EMIT statusChanged();
    };
    m_request.snapshot = m_session.snapshot();
    m_request.diagnosis = m_session.diagnostician().latest();
    m_ticket = m_thread.run(
        [reader = m_reader, request = m_request](Background::Context& context) { return reader(context, request); },
        [this, ended](std::vector<Row> rows) {
            setRows(std::move(rows));
            ended({});
        },
        ended);
}

} // namespace qs
