#include "views/widgets/progress_control.h"

#include "views/widgets/basics.h"

#include <QProgressBar>
#include <QPushButton>

namespace qs {

ProgressControl::ProgressControl(QString againText, const std::function<void()>& toggle)
    : m_againText(std::move(againText)), m_bar(new QProgressBar), m_button(makeButton(u"stopSearch"_qs, {})) {
    m_bar->setObjectName(u"searchProgress"_qs);
    m_bar->setTextVisible(false);
    m_bar->setFixedSize(56, 4);
    makeLayout<QHBoxLayout>(this, {}, 6, {m_bar, m_button});
    connect(m_button, &QPushButton::clicked, this, toggle);
    display({}, false);
}

void ProgressControl::display(std::optional<double> share, bool cancelled) {
    m_bar->setVisible(share.has_value());
    m_bar->setMaximum(share && *share <= 0 ? 0 : 100);
    m_bar->setValue(static_cast<int>(share.value_or(0) * 100));
    restyleButton(m_button, {}, share ? u"close"_qs : u"retry"_qs, ButtonRole::Quiet);
    m_button->setAccessibleName(share ? u"Cancel"_qs : m_againText);
    m_button->setToolTip(m_button->accessibleName());
    setHidden(!share && !cancelled);
}

} // namespace qs
