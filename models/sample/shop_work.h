#pragma once

#include "queue/dispatcher.h"

/// The shop's jobs, as descriptions for dispatch.
namespace qs::sample {

using Work = std::vector<std::string>;

std::string orderJob(std::string_view shortClass, std::int64_t order, std::string_view moreKeys = {});
std::string coverJob(std::int64_t book);
/// What is waiting when the shop is first opened.
Work openingWork();

std::vector<Dispatched> dispatchWork(Workspace& workspace, const JobClasses& classes, const Work& work);

std::string resource(std::string_view name);

} // namespace qs::sample
