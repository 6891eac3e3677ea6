#include "stores/sql/sql_workspace.h"

#include "stores/sql/sql_stores.h"

namespace qs::sql {

SqlWorkspace::SqlWorkspace(std::unique_ptr<Connection> connection, const TableHints& hints, Settings settings)
    : m_connection(std::move(connection)),
      m_schema(discoverSchema(*m_connection, hints)),
      m_settings(std::move(settings)),
      m_records(makeRecordStore(*m_connection, m_schema)) {
    const TableNames& names = m_schema.names;
    m_jobs = names.jobs.empty() ? nullptr : makeJobStore(*m_connection, m_schema);
    m_failures = names.failures.empty() ? nullptr : makeFailureStore(*m_connection, m_schema, m_settings.timeZone);
    m_batches = names.batches.empty() ? nullptr : makeBatchStore(*m_connection, m_schema);
    m_locks = names.locks.empty() ? nullptr : makeLockStore(*m_connection, m_schema);
    m_cache = names.cache.empty() || !m_settings.cacheIsOpen ? nullptr : makeCacheStore(*m_connection, m_schema);
}

} // namespace qs::sql
