#include "views/inspect/key_dialog.h"

#include <QLineEdit>

namespace qs {

KeyDialog::KeyDialog(QWidget* parent, JobReader& reader)
    : Dialog(parent, u"keyDialog"_qs, u"Enter the application's key"_qs, u"Decrypt"_qs),
      m_reader(reader),
      m_key(new QLineEdit),
      m_error(makeWrappingLabel({}, TextRole::Error)) {
    addParagraph("The APP_KEY that the job was queued under. Lists and search use it too, until this source is closed. "
                 "It is never saved.");
    m_key->setObjectName(u"key"_qs);
    m_key->setAccessibleName(u"APP_KEY"_qs);
    m_key->setPlaceholderText(u"base64:…"_qs);
    m_key->setEchoMode(QLineEdit::Password);
    m_error->setObjectName(u"error"_qs);
    body().addWidget(m_key);
    body().addWidget(m_error);
    m_key->setFocus();
}

void KeyDialog::confirm() {
    try {
        m_reader.tryKey(m_key->text().toStdString());
        accept();
    } catch (const Error& error) {
        m_error->setText(displayText(error.withAdvice()));
    }
}

} // namespace qs
