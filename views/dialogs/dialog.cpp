#include "views/dialogs/dialog.h"

#include "base/text.h"
#include "views/theme.h"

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

void Dialog::showEvent(QShowEvent* event) {
    // Qt works out the height of wrapped text for a narrower dialog.
    if (!testAttribute(Qt::WA_Resized) && hasHeightForWidth()) {
        setMinimumHeight(heightForWidth(width()));
        resize(width(), minimumHeight());
    }
    QDialog::showEvent(event);
}

void Dialog::addParagraph(const std::string& text) {
    m_body->addWidget(makeWrappingLabel(displayText(text)));
}

void Dialog::addWarning(const std::string& text) {
    auto* icon = new QLabel;
    icon->setPixmap(themedIcon(u"warning"_qs, Tone::Warning).pixmap(16, 16));
    auto* row = makeLayout<QHBoxLayout>(nullptr, {}, 8, {icon, makeWrappingLabel(displayText(text), TextRole::Body)});
    row->setAlignment(icon, Qt::AlignTop);
    row->setStretch(1, 1);
    m_body->addLayout(row);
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
