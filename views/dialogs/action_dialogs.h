#pragma once

#include "actions/retry.h"

#include <QWidget>

/// The questions that come before an action. None blocks, and each calls back only on a yes.
namespace qs {

struct Prompt {
    QString heading;
    std::string explanation;
    QString confirmText;
    QString suggestion;
};

void askForDuration(QWidget* parent, const Prompt& prompt, const std::function<void(Seconds)>& chosen);
void askForQueue(QWidget* parent, const Prompt& prompt, const std::vector<std::string>& known,
                 const std::function<void(const std::string&)>& chosen);
void askHowToRetry(QWidget* parent, const QString& heading, const std::vector<std::string>& knownQueues,
                   const std::function<void(const RetryOptions&)>& chosen);
/// Calls back with the arguments that were changed.
void askForEdits(QWidget* parent, const std::string& jobName, const ArgumentEdits& arguments,
                 const std::function<void(const ArgumentEdits&)>& chosen);

void showSkipped(QWidget* parent, const std::vector<ActionReport::Skip>& skipped);

} // namespace qs
