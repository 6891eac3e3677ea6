#pragma once

#include "items/alert_watch.h"

class QWidget;

namespace qs {

AlertOptions storedAlertOptions(const std::string& location);

/// Opens the dialog, and stores what is chosen in it.
void editAlertOptions(QWidget* parent, const OpenedSource& opened,
                      const std::function<void(const AlertOptions&)>& accepted);

} // namespace qs
