#include "stores/sql/schema.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace qs::sql {
namespace {

class TableFinder {
public:
    TableFinder(const ColumnsByTable& tables, std::optional<std::string> prefix)
        : m_tables(tables), m_prefixIsGiven(prefix.has_value()), m_prefix(std::move(prefix)) {}

    std::string prefix() const { return m_prefix.value_or(""); }

    /// The first table found settles the prefix for the others.
    std::string find(const std::string& usualName, std::initializer_list<std::string_view> columns) {
        std::vector<std::string> candidates;
        for (const auto& table : m_tables) {
            if (std::ranges::all_of(columns, [&](std::string_view column) { return table.second.contains(column); })) {
                candidates.push_back(table.first);
            }
        }
        std::string chosen = prefix() + usualName;
        if (std::ranges::find(candidates, chosen) == candidates.end()) {
            if (m_prefixIsGiven || candidates.empty()) {
                return {};
            }
            if (candidates.size() > 1) {
                throw Error(cat("Several tables could be ", usualName, ": ", join(candidates, ", "), '.'),
                            "Choose with --table-prefix, or in Source settings.");
            }
            chosen = candidates.front();
        }
        if (!m_prefix && chosen.ends_with(usualName)) {
            m_prefix = chosen.substr(0, chosen.size() - usualName.size());
        }
        return chosen;
    }

private:
    const ColumnsByTable& m_tables;
    bool m_prefixIsGiven;
    std::optional<std::string> m_prefix;
};

} // namespace

bool Schema::hasColumn(std::string_view table, std::string_view column) const {
    const auto found = tables.find(table);
    return found != tables.end() && found->second.contains(column);
}

Schema discoverSchema(Connection& connection, const TableHints& hints) {
    Schema schema{.tables = connection.tables()};
    TableFinder finder(schema.tables, hints.prefix);
    // failed_jobs goes first: "queue_jobs" is more often a renamed table than a prefixed one.
    schema.names.failures =
        finder.find(hints.names.failures, {"id", "connection", "queue", "payload", "exception", "failed_at"});
    schema.names.jobs = finder.find(
        hints.names.jobs, {"id", "queue", "payload", "attempts", "reserved_at", "available_at", "created_at"});
    schema.names.batches =
        finder.find(hints.names.batches, {"id", "name", "total_jobs", "pending_jobs", "failed_jobs", "failed_job_ids",
                                          "options", "cancelled_at", "created_at", "finished_at"});
    schema.names.locks = finder.find(hints.names.locks, {"key", "owner", "expiration"});
    schema.names.cache = finder.find(hints.names.cache, {"key", "value", "expiration"});
    schema.prefix = finder.prefix();
    return schema;
}

} // namespace qs::sql
