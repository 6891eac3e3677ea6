#include "views/dialogs/dialog.h"

#include "base/text.h"

namespace qs {

Dialog::Dialog(QWidget* parent, const QString& objectName, const QString& heading, const QString& confirmText,
               ButtonRole confirmRole)
    : QDialog(parent),
      m_body(makeLayout<QVBoxLayout>(nullptr, {}, 10)),
      m_confirm(makeButton(u"confirm"_qs, confirmText, {}, confirmRole)) {
    setObjectName(objectName);
    setWindowTitle(u"Queuescope"_qs);
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(fontMetrics().horizontalAdvance(u'0') * 56);
    QPushButton* cancel = makeButton(u"cancel"_qs, u"Cancel"_qs);
    auto* layout = makeLayout<QVBoxLayout>(this, {20, 18, 20, 16}, 12, {makeLabel(heading, TextRole::Title)});
    layout->addLayout(m_body, 1);
    layout->addLayout(makeLayout<QHBoxLayout>(nullptr, {0, 6, 0, 0}, 8, {nullptr, cancel, m_confirm}));
    // Enter must never be the key that destroys something.
    (confirmRole == ButtonRole::Danger ? cancel : m_confirm)->setDefault(true);
    for (QPushButton* button : {cancel, m_confirm}) {
        button->setAutoDefault(true);
    }
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_confirm, &QPushButton::clicked, this, [this] { confirm(); });
}

void Dialog::addParagraph(const std::string& text) {
    m_body->addWidget(makeWrappingLabel(displayText(text)));
}

void askFirst(QWidget* parent, const std::string& question, const std::vector<std::string>& paragraphs,
              const QString& confirmText, ButtonRole role, const std::function<void()>& confirmed) {
    auto* dialog = new Dialog(parent, u"question"_qs, displayText(question), confirmText, role);
    for (const std::string& paragraph : paragraphs) {
        dialog->addParagraph(paragraph);
    }
    QObject::connect(dialog, &QDialog::accepted, parent, confirmed, Qt::QueuedConnection);
    dialog->open();
}

} // namespace qs
