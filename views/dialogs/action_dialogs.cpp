#include "views/dialogs/action_dialogs.h"

#include "actions/rescheduling.h"
#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "payload/secrets.h"
#include "views/dialogs/duration_field.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QListView>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QStringListModel>

namespace qs {
namespace {

QComboBox* addQueueField(Dialog& dialog, const std::vector<std::string>& known, const QString& hint) {
    auto* field = new QComboBox;
    field->setAccessibleName(u"Queue"_qs);
    field->setEditable(true);
    field->setCompleter(nullptr);
    std::ranges::for_each(known, [&](const std::string& name) { field->addItem(displayText(name)); });
    field->setCurrentIndex(-1);
    field->lineEdit()->setObjectName(u"queueName"_qs);
    field->lineEdit()->setPlaceholderText(hint);
    dialog.body().addWidget(field);
    return field;
}

std::optional<std::string> queueIn(const QComboBox& field) {
    try {
        return checkedQueueName(field.currentText().toStdString());
    } catch (const Error&) {
        return std::nullopt;
    }
}

void openAndThen(Dialog* dialog, QWidget* focused, const std::function<void()>& accepted) {
    QObject::connect(dialog, &QDialog::accepted, dialog, accepted);
    dialog->open();
    focused->setFocus();
}

} // namespace

void askForDuration(QWidget* parent, const Prompt& prompt, const std::function<void(Seconds)>& chosen) {
    auto* dialog = new Dialog(parent, u"durationDialog"_qs, prompt.heading, prompt.confirmText);
    dialog->addParagraph(prompt.explanation);
    QLineEdit* field = addDurationField(*dialog, prompt.suggestion);
    QObject::connect(field, &QLineEdit::textChanged, dialog,
                     [dialog, field] { dialog->confirmButton().setEnabled(durationIn(*field) > 0); });
    openAndThen(dialog, field, [field, chosen] { chosen(*durationIn(*field)); });
}

void askForQueue(QWidget* parent, const Prompt& prompt, const std::vector<std::string>& known,
                 const std::function<void(const std::string&)>& chosen) {
    auto* dialog = new Dialog(parent, u"queueDialog"_qs, prompt.heading, prompt.confirmText);
    dialog->addParagraph(prompt.explanation);
    QComboBox* field = addQueueField(*dialog, known, u"Queue"_qs);
    dialog->confirmButton().setEnabled(false);
    QObject::connect(field, &QComboBox::currentTextChanged, dialog,
                     [dialog, field] { dialog->confirmButton().setEnabled(queueIn(*field).has_value()); });
    field->setCurrentText(prompt.suggestion);
    openAndThen(dialog, field, [field, chosen] { chosen(*queueIn(*field)); });
}

void askHowToRetry(QWidget* parent, const QString& heading, const std::vector<std::string>& knownQueues,
                   const std::function<void(const RetryOptions&)>& chosen) {
    auto* dialog = new Dialog(parent, u"retryDialog"_qs, heading, u"Retry"_qs);
    dialog->addParagraph("Spread them evenly over this time, so that they do not all hit what failed at once:");
    QLineEdit* spread = addDurationField(*dialog, u"0s"_qs);
    dialog->addParagraph("Put them on this queue:");
    QComboBox* queue = addQueueField(*dialog, knownQueues, u"The one that each failed on"_qs);
    const auto check = [=] {
        dialog->confirmButton().setEnabled(durationIn(*spread) &&
                                           (queue->currentText().trimmed().isEmpty() || queueIn(*queue)));
    };
    QObject::connect(spread, &QLineEdit::textChanged, dialog, check);
    QObject::connect(queue, &QComboBox::currentTextChanged, dialog, check);
    openAndThen(dialog, spread,
                [=] { chosen({.spread = *durationIn(*spread), .queue = queueIn(*queue).value_or("")}); });
}

void askForEdits(QWidget* parent, const std::string& jobName, const ArgumentEdits& arguments,
                 const std::function<void(const ArgumentEdits&)>& chosen) {
    constexpr std::size_t mostFields = 200;
    constexpr std::size_t longestValue = 30'000;
    auto* dialog = new Dialog(parent, u"editDialog"_qs, displayText("Edit and retry " + jobName), u"Retry"_qs);
    dialog->addParagraph(
        "Each argument keeps its type. The job goes back under its own uuid, and the failure is removed.");
    auto* sheet = new QWidget;
    auto* form = new QFormLayout(sheet);
    form->setContentsMargins(0, 0, 6, 0);
    std::vector<std::pair<std::string, QLineEdit*>> fields;
    for (const ArgumentEdit& argument : arguments) {
        if (fields.size() < mostFields && argument.value.size() <= longestValue) {
            auto* field = new QLineEdit(toQString(argument.value));
            field->setObjectName(toQString("argument." + argument.path));
            field->setAccessibleName(displayText(argument.path));
            field->setCursorPosition(0);
            field->setProperty("original", field->text());
            field->setEchoMode(std::ranges::any_of(split(argument.path, '.'), isSecretName)
                                   ? QLineEdit::PasswordEchoOnEdit
                                   : QLineEdit::Normal);
            form->addRow(makeLabel(displayText(shortened(argument.path, 40))), field);
            fields.emplace_back(argument.path, field);
        }
    }
    auto* scroller = new QScrollArea;
    scroller->setWidgetResizable(true);
    scroller->setWidget(sheet);
    scroller->setFixedHeight(std::min(sheet->sizeHint().height() + 2, 360));
    dialog->body().addWidget(scroller);
    if (fields.size() < arguments.size()) {
        dialog->addParagraph(
            "The other arguments are too many or too long for this form. `queuescope retry --set` changes any.");
    }
    openAndThen(dialog, fields.empty() ? static_cast<QWidget*>(scroller) : fields.front().second, [fields, chosen] {
        ArgumentEdits edits;
        for (const auto& [path, field] : fields) {
            if (field->text() != field->property("original").toString()) {
                edits.push_back({path, field->text().toStdString()});
            }
        }
        chosen(edits);
    });
}

void showSkipped(QWidget* parent, const std::vector<ActionReport::Skip>& skipped) {
    auto* dialog =
        new Dialog(parent, u"skippedDialog"_qs,
                   toQString(words::count(std::ssize(skipped), "row was", "rows were") + " skipped"), u"Close"_qs);
    dialog->findChild<QPushButton*>(u"cancel"_qs)->hide();
    QStringList lines;
    for (const ActionReport::Skip& skip : skipped) {
        lines << displayText(cat(skip.name.empty() ? cat('#', skip.id) : skip.name, "   ", skip.reason));
    }
    auto* list = new QListView;
    list->setObjectName(u"editor"_qs);
    list->setUniformItemSizes(true);
    list->setLayoutMode(QListView::Batched);
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->setModel(new QStringListModel(lines, list));
    list->setMinimumSize(640, 300);
    dialog->body().addWidget(list);
    dialog->open();
}

} // namespace qs
