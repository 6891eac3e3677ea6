#pragma once

#include "app/command.h"

namespace qs {

/// Those that only some back ends answer.
std::vector<Command> backendCommands();

Command horizonCommand();

} // namespace qs
