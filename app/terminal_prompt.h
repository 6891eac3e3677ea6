#pragma once

#include "project/prompt.h"

namespace qs::terminal {

/// Asks on the terminal itself, so that standard input stays free. Empty when nobody is there.
Prompter prompter();

} // namespace qs::terminal
