#include "views/inspect/editor.h"

#include "base/text.h"
#include "views/dialogs/dialog.h"
#include "views/preferences.h"

#include <QComboBox>
#include <QProcess>

namespace qs {

void openInEditor(QWidget* parent, const std::string& file, std::int64_t line) {
    const auto again = [=] { openInEditor(parent, file, line); };
    const QString command = Preferences().value("editor").toString();
    // The command is split before the path goes in, and no shell sees either.
    QStringList words = QProcess::splitCommand(command.contains(u"{file}") ? command : command + u" {file}"_qs);
    if (words.size() < 2) {
        chooseEditor(parent, {}, again);
        return;
    }
    const QString program = words.takeFirst();
    words.replaceInStrings(u"{line}"_qs, QString::number(line)).replaceInStrings(u"{file}"_qs, toQString(file));
    if (!QProcess::startDetached(program, words)) {
        chooseEditor(parent, cat(program.toStdString(), " could not be started."), again);
    }
}

void chooseEditor(QWidget* parent, const std::string& complaint, const std::function<void()>& then) {
    auto* dialog = new Dialog(parent, u"editorDialog"_qs, u"Choose your editor"_qs, u"Use it"_qs);
    dialog->addParagraph("The command that opens a frame of a trace. {file} and {line} stand for the place.");
    auto* command = new QComboBox;
    command->setObjectName(u"editorCommand"_qs);
    command->setAccessibleName(u"Command"_qs);
    command->setEditable(true);
    command->addItems({u"code --goto {file}:{line}"_qs, u"phpstorm --line {line} {file}"_qs,
                       u"cursor --goto {file}:{line}"_qs, u"subl {file}:{line}"_qs, u"zed {file}:{line}"_qs,
                       u"kate --line {line} {file}"_qs, u"gvim +{line} {file}"_qs});
    command->setEditText(Preferences().value("editor", command->itemText(0)).toString());
    dialog->body().addWidget(command);
    dialog->body().addWidget(makeWrappingLabel(displayText(complaint), TextRole::Error));
    QObject::connect(dialog, &QDialog::accepted, parent, [command, then] {
        Preferences().setValue("editor", command->currentText().trimmed());
        if (then) {
            then();
        }
    });
    dialog->open();
}

} // namespace qs
