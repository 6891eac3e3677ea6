#include "stores/sql/schema.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace qs::sql {
namespace {

/// A table that is not there keeps its usual name, under which a later migration would create it.
std::string findTable(Role role, const ColumnsByTable& tables, const TableHints& hints, const std::string& prefix) {
    std::string usual = prefix + hints.names[role];
    std::vector<std::string> candidates;
    for (const auto& [name, columns] : tables) {
        // Another schema's tables are another application's.
        if (hasColumnsFor(role, columns) && !contains(name, ".")) {
            candidates.push_back(name);
        }
    }
    if (hints.prefix || candidates.empty() || std::ranges::count(candidates, usual) > 0) {
        return usual;
    }
    if (candidates.size() > 1) {
        throw Error(cat("Several tables could be ", hints.names[role], ": ", join(candidates, ", "), '.'),
                    "Choose with --table-prefix, or in Source settings.");
    }
    return candidates.front();
}

} // namespace

bool hasColumnsFor(Role role, const Columns& columns) {
    static const ByRole<std::string_view> needed{
        {"id,connection,queue,payload,exception,failed_at",
         "id,queue,payload,attempts,reserved_at,available_at,created_at",
         "id,name,total_jobs,pending_jobs,failed_jobs,failed_job_ids,options,cancelled_at,created_at,finished_at",
         "key,owner,expiration", "key,value,expiration"}};
    return std::ranges::all_of(split(needed[role], ','),
                               [&](const std::string& column) { return columns.contains(column); });
}

Layout discoverLayout(const Address& address, const ColumnsByTable& tables, const TableHints& hints) {
    const std::array<std::vector<std::string>, 3> connectionNames{{{"sqlite"}, {"mysql", "mariadb"}, {"pgsql"}}};
    Layout layout{.models = address, .modelConnections = connectionNames.at(static_cast<std::size_t>(address.driver))};
    std::optional<std::string> prefix = hints.prefix;
    // The first table found settles the prefix. failed_jobs leads: "queue_jobs" is more often renamed than prefixed.
    for (const Role role : allRoles) {
        const std::string name = findTable(role, tables, hints, prefix.value_or(""));
        if (!prefix && tables.contains(name) && name.ends_with(hints.names[role])) {
            prefix = name.substr(0, name.size() - hints.names[role].size());
        }
        layout.tables[role] = {address, name};
    }
    layout.modelPrefix = prefix.value_or("");
    return layout;
}

} // namespace qs::sql
