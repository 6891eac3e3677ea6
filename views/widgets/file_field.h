#pragma once

#include <QLineEdit>

namespace qs {

/// Shows a file dialog without blocking, and calls `chosen` with the path. With no filters it asks for a folder.
void chooseFile(QWidget* parent, const QString& title, const QString& filters,
                const std::function<void(const QString&)>& chosen);

/// A line for a path, with a button to browse.
QLineEdit* makeFileField(const QString& objectName, const QString& title, const QString& filters);

} // namespace qs
