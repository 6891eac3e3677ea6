#include "views/widgets/banner.h"

#include "base/text.h"
#include "views/theme.h"

#include <QPainter>

namespace qs {

Banner::Banner(const QString& objectName) {
    setObjectName(objectName);
    QPushButton* dismiss = makeButton(u"dismiss"_qs, {}, u"close"_qs, ButtonRole::Quiet);
    dismiss->setAccessibleName(u"Dismiss"_qs);
    makeLayout<QHBoxLayout>(this, {44, 6, 8, 6}, 8, {m_text, m_action, dismiss})->setStretch(0, 1);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_expiry.setSingleShot(true);
    connect(&m_expiry, &QTimer::timeout, this, &QWidget::hide);
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    // The action may replace itself.
    connect(m_action, &QPushButton::clicked, this, [this] { std::invoke(std::function<void()>(m_onAction)); });
    hide();
}

void Banner::say(Tone tone, const std::string& message) {
    m_tone = tone;
    m_text->setText(toQString(printable(shortened(message, 1500), Lines::Keep)));
    m_action->hide();
    tone == Tone::Good ? m_expiry.start(std::chrono::seconds(6)) : m_expiry.stop();
    show();
    update();
}

void Banner::offer(const QString& label, std::function<void()> action) {
    m_onAction = std::move(action);
    m_action->setText(label);
    m_action->show();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colors().surface);
    painter.fillRect(rect(), colors().washOf(m_tone));
    painter.fillRect(QRect(0, 0, 3, height()), colors().of(m_tone));
    const QString icon = m_tone == Tone::Good ? u"check"_qs : m_tone == Tone::Active ? u"clock"_qs : u"warning"_qs;
    themedIcon(icon, m_tone).paint(&painter, QRect(16, (height() - 18) / 2, 18, 18));
}

} // namespace qs
