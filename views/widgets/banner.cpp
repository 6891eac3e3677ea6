#include "views/widgets/banner.h"

#include "base/text.h"
#include "base/words.h"
#include "views/theme.h"

#include <QPainter>

namespace qs {

Banner::Banner(const QString& objectName) {
    setObjectName(objectName);
    QPushButton* dismiss = makeButton(u"dismiss"_qs, {}, u"close"_qs, ButtonRole::Quiet);
    dismiss->setAccessibleName(u"Dismiss"_qs);
    makeLayout<QHBoxLayout>(this, {44, 6, 8, 6}, 8, {m_text, m_buttons[0], m_buttons[1], dismiss})->setStretch(0, 1);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_expiry.setSingleShot(true);
    connect(&m_expiry, &QTimer::timeout, this, &QWidget::hide);
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    for (std::size_t index = 0; index < m_buttons.size(); ++index) {
        // The action may replace itself.
        connect(m_buttons.at(index), &QPushButton::clicked, this,
                [this, index] { std::invoke(std::function<void()>(m_actions.at(index))); });
    }
    hide();
}

void Banner::say(Tone tone, const std::string& message) {
    m_tone = tone;
    m_text->setText(toQString(printable(shortened(message, 1500), Lines::Keep)));
    m_actions.clear();
    m_share = 0;
    std::ranges::for_each(m_buttons, &QWidget::hide);
    tone == Tone::Good ? m_expiry.start(std::chrono::seconds(10)) : m_expiry.stop();
    show();
    update();
}

void Banner::offer(const QString& label, std::function<void()> action) {
    if (m_actions.size() < m_buttons.size()) {
        m_buttons.at(m_actions.size())->setText(label);
        m_buttons.at(m_actions.size())->show();
        m_actions.push_back(std::move(action));
    }
}

void Banner::showProgress(const std::string& doing, std::size_t done, std::size_t total, std::function<void()> cancel) {
    const auto number = [](std::size_t value) { return words::number(static_cast<std::int64_t>(value)); };
    const std::string message =
        cat(doing, done > 0 ? ' ' + number(done) : "", total > 0 ? " of " + number(total) : "", "…");
    // Hiding the button between a press and its release would lose the click.
    if (m_tone != Tone::Active || isHidden()) {
        say(Tone::Active, message);
        offer(u"Cancel"_qs, {});
    }
    m_actions.front() = std::move(cancel);
    m_text->setText(toQString(message));
    m_share = total > 0 ? static_cast<double>(done) / static_cast<double>(total) : 0;
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colors().surface);
    painter.fillRect(rect(), colors().washOf(m_tone));
    painter.fillRect(QRect(0, 0, 3, height()), colors().of(m_tone));
    painter.fillRect(QRect(0, 0, qRound(width() * m_share), 2), colors().of(m_tone));
    const QString icon = m_tone == Tone::Good ? u"check"_qs : m_tone == Tone::Active ? u"clock"_qs : u"warning"_qs;
    themedIcon(icon, m_tone).paint(&painter, QRect(16, (height() - 18) / 2, 18, 18));
}

} // namespace qs
