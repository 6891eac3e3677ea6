#pragma once

#include "actions/action.h"
#include "support/database.h"

namespace qs::test {

ActionReport performOn(const Database& database, const Action& action, const OnProgress& progress = {});
ActionReport undoOn(const Database& database);
/// 1, 2... `last`
std::vector<JobId> idsUpTo(int last);
/// Every row of the queue's four tables.
std::string dumpOf(const Database& database);

/// A description of a job of tests/laravel whose lock has this id.
std::string keyedJob(std::string_view shortClass, std::string_view key, std::string_view script = {},
                     std::string_view more = {});
std::string batchOf(const std::vector<std::string>& members, std::string_view more = {});
std::string chainOfJobs(const std::vector<std::string>& links);

} // namespace qs::test
