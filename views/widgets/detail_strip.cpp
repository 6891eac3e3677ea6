#include "views/widgets/detail_strip.h"

#include "views/theme.h"

namespace qs {

DetailStrip::DetailStrip(const QString& objectName)
    : m_footnote(new ElidedLabel(scaledFont(0.92), Tone::Muted, Qt::ElideMiddle)),
      m_row(makeLayout<QHBoxLayout>(this, {14, 9, 12, 9}, 8)) {
    setObjectName(u"detailStrip"_qs);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_text->setObjectName(objectName);
    m_row->addLayout(makeLayout<QVBoxLayout>(nullptr, {}, 3, {m_text, m_footnote}), 1);
    hide();
}

void DetailStrip::describe(const std::string& text, const std::string& footnote) {
    m_text->setText(displayText(text));
    m_footnote->setText(displayText(footnote));
    m_footnote->setHidden(footnote.empty());
    setHidden(text.empty());
}

QPushButton* DetailStrip::addButton(const QString& name, const QString& text) {
    QPushButton* button = makeButton(name, text);
    m_row->addWidget(button, 0, Qt::AlignVCenter);
    return button;
}

} // namespace qs
