#pragma once

#include "base/clock.h"
#include "views/dialogs/dialog.h"

#include <QLineEdit>

namespace qs {

/// It says how it reads what is typed.
QLineEdit* addDurationField(Dialog& dialog, const QString& suggestion);
std::optional<Seconds> durationIn(const QLineEdit& field);

} // namespace qs
