#pragma once

#include "project/prompt.h"

class QWidget;

namespace qs {

/// Asks in a dialog over that window. It must be called off the GUI thread.
Prompter prompterOver(QWidget* window);

} // namespace qs
