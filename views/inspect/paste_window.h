#pragma once

#include "queue/settings.h"

class QWidget;

namespace qs {

/// Opens a window that explains whatever is pasted into it, with the keys of these settings.
void openPasteWindow(QWidget* parent, const Settings& settings);

} // namespace qs
