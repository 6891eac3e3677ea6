#include "views/connect/window_prompter.h"

#include "base/text.h"
#include "connections/main_thread.h"
#include "views/dialogs/dialog.h"

#include <QLineEdit>
#include <QPointer>

namespace qs {
namespace {

using InquiryAnswer = std::optional<std::string>;

Dialog* openInquiry(QWidget* parent, const Inquiry& inquiry, const std::function<void(InquiryAnswer)>& deliver) {
    const bool isSecret = inquiry.kind == Inquiry::Kind::Secret;
    auto* dialog =
        new Dialog(parent, u"inquiry"_qs, displayText(inquiry.title), isSecret ? u"Continue"_qs : u"Trust it"_qs,
                   isSecret ? ButtonRole::Primary : ButtonRole::Danger);
    QLabel* text = makeWrappingLabel(toQString(printable(inquiry.text, Lines::Keep)), TextRole::Body);
    text->setObjectName(u"inquiryText"_qs);
    dialog->body().addWidget(text);
    auto* field = new QLineEdit;
    field->setObjectName(u"secret"_qs);
    field->setAccessibleName(displayText(inquiry.text));
    field->setEchoMode(QLineEdit::Password);
    dialog->body().addWidget(field);
    if (isSecret) {
        field->setFocus();
    } else {
        field->hide();
        dialog->addParagraph(
            "Trust it only if the fingerprint is the server's own. ssh then adds it to your known hosts.");
        dialog->setMinimumWidth(640);
    }
    QObject::connect(
        dialog, &QDialog::finished, dialog,
        [field, deliver](int result) {
            deliver(result == QDialog::Accepted ? InquiryAnswer(field->text().toStdString()) : std::nullopt);
        },
        Qt::SingleShotConnection);
    dialog->open();
    return dialog;
}

} // namespace

Prompter prompterOver(QWidget* window) {
    return [parent = QPointer(window)](const Inquiry& inquiry, const std::stop_token& stop) {
        const auto dialog = std::make_shared<QPointer<Dialog>>();
        try {
            return awaitFromMainThread<InquiryAnswer>(
                [=](const auto& deliver) { *dialog = parent ? openInquiry(parent, inquiry, deliver) : nullptr; }, stop);
        } catch (const Cancelled&) {
            QMetaObject::invokeMethod(qApp, [dialog] { delete *dialog; });
            throw;
        }
    };
}

} // namespace qs
