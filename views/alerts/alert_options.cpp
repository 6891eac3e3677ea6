#include "views/alerts/alert_options.h"

#include "base/duration.h"
#include "base/text.h"
#include "views/alerts/notifier.h"
#include "views/dialogs/dialog.h"
#include "views/dialogs/duration_field.h"
#include "views/preferences.h"

namespace qs {
namespace {

struct AlertChoice {
    AlertKind kind;
    /// In the settings, and of its switch.
    const char* name;
    const char* title;
};

constexpr auto alertChoices = std::to_array<AlertChoice>(
    {{AlertKind::Problem, "alertOnProblem", "A new problem, or a source that cannot be read"},
     {AlertKind::Cause, "alertOnCause", "A failure cause not seen in the last hour"},
     {AlertKind::Batch, "alertOnBatch", "A batch that has ended"},
     {AlertKind::Wait, "alertOnWait", "A job that has waited longer than"}});

void storeAlertOptions(const std::string& location, const AlertOptions& options) {
    Preferences preferences;
    for (const AlertChoice& choice : alertChoices) {
        preferences.setValue(Preferences::sourceKey(location, QLatin1String(choice.name)), options.wants(choice.kind));
    }
    preferences.setValue(Preferences::sourceKey(location, u"alertAfterWait"_qs), qint64{options.longWait});
}

/// Whether notices arrive is best found out before the incident.
QLayout* makeTrialRow(Dialog& dialog) {
    auto* notifier = new Notifier(&dialog);
    QPushButton* button = makeButton(u"tryNotice"_qs, u"Send a test"_qs);
    button->setAutoDefault(false);
    QLabel* result = makeLabel({}, TextRole::Error);
    result->setObjectName(u"noticeTrouble"_qs);
    QObject::connect(button, &QPushButton::clicked, notifier, [notifier, result] {
        result->clear();
        notifier->show(u"Queuescope"_qs, u"Alerts look like this."_qs, true);
    });
    QObject::connect(notifier, &Notifier::failed, result,
                     [result] { result->setText(u"This desktop shows no notifications."_qs); });
    return makeLayout<QHBoxLayout>(nullptr, {0, 8, 0, 0}, 10, {button, result, nullptr});
}

} // namespace

AlertOptions storedAlertOptions(const std::string& location) {
    const Preferences preferences;
    AlertOptions options;
    for (const AlertChoice& choice : alertChoices) {
        options.wanted.at(static_cast<std::size_t>(choice.kind)) =
            preferences.value(Preferences::sourceKey(location, QLatin1String(choice.name)), true).toBool();
    }
    const QVariant wait = preferences.value(Preferences::sourceKey(location, u"alertAfterWait"_qs));
    options.longWait = parseDuration(wait.toString().toStdString()).value_or(options.longWait);
    return options;
}

void editAlertOptions(QWidget* parent, const OpenedSource& opened,
                      const std::function<void(const AlertOptions&)>& accepted) {
    const std::string location = opened.request.location;
    const auto options = std::make_shared<AlertOptions>(storedAlertOptions(location));
    auto* dialog = new Dialog(parent, u"alertsDialog"_qs, u"Alerts"_qs, u"Save"_qs);
    dialog->addParagraph(
        cat("While ", opened.source.name,
            " is open, show a notification for the following. Alerts that come together are grouped."));
    if (!opened.isLive()) {
        dialog->addWarning("The temporary sample, and a source opened with --now, raise no alerts.");
    }
    for (const AlertChoice& choice : alertChoices) {
        auto* toggle = new Switch(QLatin1String(choice.name), QLatin1String(choice.title));
        toggle->setChecked(options->wants(choice.kind));
        QObject::connect(toggle, &Switch::toggled, dialog, [options, kind = choice.kind](bool on) {
            options->wanted.at(static_cast<std::size_t>(kind)) = on;
        });
        dialog->body().addWidget(toggle);
    }
    const Seconds usual = options->longWait;
    QLineEdit* wait = addDurationField(*dialog, toQString(usual % 60 == 0 ? cat(usual / 60, 'm') : cat(usual, 's')));
    wait->deselect();
    // In line with the text of the switch that it belongs to.
    dialog->body().itemAt(dialog->body().count() - 1)->layout()->setContentsMargins(39, 0, 0, 0);
    QObject::connect(wait, &QLineEdit::textChanged, dialog,
                     [dialog, wait] { dialog->confirmButton().setEnabled(durationIn(*wait) > 0); });
    dialog->body().addLayout(makeTrialRow(*dialog));
    QObject::connect(dialog, &QDialog::accepted, dialog, [=] {
        options->longWait = durationIn(*wait).value_or(usual);
        storeAlertOptions(location, *options);
        accepted(*options);
    });
    dialog->open();
}

} // namespace qs
