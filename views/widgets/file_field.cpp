#include "views/widgets/file_field.h"

#include "views/theme.h"

#include <QAction>
#include <QFileDialog>

namespace qs {

void chooseFile(QWidget* parent, const QString& title, const QString& filters,
                const std::function<void(const QString&)>& chosen) {
    auto* dialog = new QFileDialog(parent, title, {}, filters);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(filters.isEmpty() ? QFileDialog::Directory : QFileDialog::ExistingFile);
    // .env is a hidden file.
    if (filters.contains(u".env")) {
        dialog->setFilter(dialog->filter() | QDir::Hidden);
    }
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, chosen);
    dialog->open();
}

QLineEdit* makeFileField(const QString& objectName, const QString& title, const QString& filters) {
    auto* field = new QLineEdit;
    field->setObjectName(objectName);
    QAction* browse = field->addAction(themedIcon(u"folder"_qs), QLineEdit::TrailingPosition);
    browse->setToolTip(u"Browse"_qs);
    QObject::connect(browse, &QAction::triggered, field, [=] {
        chooseFile(field, title, filters, [field](const QString& path) { field->setText(path); });
    });
    return field;
}

} // namespace qs
