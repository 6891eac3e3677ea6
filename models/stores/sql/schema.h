#pragma once

#include "stores/sql/address.h"
#include "stores/sql/connection.h"

#include <array>

namespace qs::sql {

enum class Role { Failures, Jobs, Batches, Locks, Cache };

/// Something for each of Laravel's tables.
template <typename Item>
struct ByRole {
    std::array<Item, 5> items{};

    Item& operator[](Role role) { return items.at(static_cast<std::size_t>(role)); }
    const Item& operator[](Role role) const { return items.at(static_cast<std::size_t>(role)); }
};

inline constexpr std::array allRoles{Role::Failures, Role::Jobs, Role::Batches, Role::Locks, Role::Cache};

struct TablePlace {
    Address address;
    /// With its prefix. Empty when the application keeps this elsewhere.
    std::string name;
};

/// Where everything is. Laravel lets each table have a connection of its own.
struct Layout {
    ByRole<TablePlace> tables;
    /// The database of the application's models, its prefix, and Laravel's names for that connection.
    Address models;
    std::string modelPrefix;
    std::vector<std::string> modelConnections;
};

/// What the user or the application's settings say about the names of the tables.
struct TableHints {
    std::optional<std::string> prefix;
    ByRole<std::string> names{{"failed_jobs", "jobs", "job_batches", "cache_locks", "cache"}};
};

bool hasColumnsFor(Role role, const Columns& columns);

/// Finds the tables of a bare database by their columns, whatever they are called. Throws Error when that is ambiguous.
Layout discoverLayout(const Address& address, const ColumnsByTable& tables, const TableHints& hints);

} // namespace qs::sql
