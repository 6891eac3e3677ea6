#pragma once

#include <QWidget>

namespace qs {

/// The first time, and when the editor does not start, it asks which one to use.
void openInEditor(QWidget* parent, const std::string& file, std::int64_t line);
void chooseEditor(QWidget* parent, const std::string& complaint = {}, const std::function<void()>& then = {});

} // namespace qs
