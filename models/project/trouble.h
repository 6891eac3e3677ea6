#pragma once

#include <functional>
#include <string>

namespace qs {

/// The message of the Error that `attempt` throws; empty when it throws none. Cancelled passes through.
std::string troubleWith(const std::function<void()>& attempt);

} // namespace qs
