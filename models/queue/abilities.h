#pragma once

#include <map>
#include <string>

namespace qs {

/// What not every back end can do with waiting jobs.
enum class Ability { Browse, Delete, Reschedule, Move };

/// Why a source lacks an ability, in a sentence that the window shows in place of the control.
using Inabilities = std::map<Ability, std::string>;

} // namespace qs
