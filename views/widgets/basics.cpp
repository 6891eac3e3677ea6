#include "views/widgets/basics.h"

#include "views/theme.h"

#include <QPainter>
#include <QStyle>
#include <QTabWidget>

#include <array>

namespace qs {
namespace {

QFont pillFont() {
    return scaledFont(0.9, QFont::Medium);
}

class TabStopButton final : public QPushButton {
protected:
    /// Qt would take the rest of its group out of the Tab key's reach.
    void focusInEvent(QFocusEvent* event) override { group() ? update() : QPushButton::focusInEvent(event); }
};

constexpr QSize switchTrack(30, 18);

} // namespace

QLabel* makeLabel(const QString& text, TextRole role) {
    constexpr std::array names{"body", "muted", "caption", "heading", "title", "error"};
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", QString::fromLatin1(names.at(static_cast<std::size_t>(role))));
    if (role == TextRole::Caption) {
        label->setFont(scaledFont(0.88, QFont::Medium));
    } else if (role == TextRole::Heading || role == TextRole::Title) {
        label->setFont(scaledFont(role == TextRole::Title ? 1.3 : 1, QFont::DemiBold));
    }
    return label;
}

QLabel* makeWrappingLabel(const QString& text, TextRole role) {
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // One long word in a message must not widen the window.
    label->setMinimumWidth(1);
    return label;
}

QPushButton* makeButton(const QString& objectName, const QString& text, const QString& iconName, ButtonRole role) {
    auto* button = new TabStopButton;
    button->setObjectName(objectName);
    button->setFocusPolicy(Qt::TabFocus);
    button->setAutoDefault(false);
    restyleButton(button, text, iconName, role);
    return button;
}

void restyleButton(QPushButton* button, const QString& text, const QString& iconName, ButtonRole role) {
    constexpr std::array names{"normal", "primary", "danger", "quiet", "chip"};
    const QString roleName = QString::fromLatin1(names.at(static_cast<std::size_t>(role)));
    // A style sheet cannot set the gap after an icon.
    button->setText(iconName.isEmpty() || text.isEmpty() ? text : u' ' + text);
    if (button->property("role") == roleName && button->property("iconName") == iconName) {
        return;
    }
    button->setProperty("role", roleName);
    button->setProperty("iconName", iconName);
    if (!iconName.isEmpty()) {
        button->setIcon(role == ButtonRole::Primary
                            ? whiteIcon(iconName)
                            : themedIcon(iconName, role == ButtonRole::Danger ? Tone::Bad : Tone::Muted));
    }
    if (button->testAttribute(Qt::WA_WState_Polished)) {
        button->style()->unpolish(button);
        button->style()->polish(button);
    }
}

QFrame* makeFrame(const QString& name) {
    auto* frame = new QFrame;
    frame->setObjectName(name);
    return frame;
}

QFrame* makeCard(const QString& heading, QWidget* content, QWidget* aside) {
    QFrame* card = makeFrame(u"card"_qs);
    auto* header =
        makeLayout<QHBoxLayout>(nullptr, {12, 11, 12, 4}, 8, {makeLabel(heading, TextRole::Heading), nullptr});
    if (aside) {
        header->addWidget(aside);
    }
    auto* layout = makeLayout<QVBoxLayout>(card, {1, 1, 1, 5}, 0);
    layout->addLayout(header);
    layout->addWidget(content, 1);
    if (content->accessibleName().isEmpty()) {
        content->setAccessibleName(heading);
    }
    return card;
}

void nameAfterTabs(QTabWidget& tabs) {
    for (int index = 0; index < tabs.count(); ++index) {
        tabs.widget(index)->setAccessibleName(tabs.tabText(index));
    }
}

int pillWidth(const QString& word) {
    return QFontMetrics(pillFont()).horizontalAdvance(word) + 16;
}

void paintPill(QPainter& painter, const QRect& area, const QString& word, Tone tone) {
    const int height = QFontMetrics(pillFont()).height() + 5;
    const QRect pill(area.left(), area.top() + ((area.height() - height) / 2), pillWidth(word), height);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors().washOf(tone));
    painter.drawRoundedRect(pill, height / 2.0, height / 2.0);
    painter.setFont(pillFont());
    painter.setPen(colors().of(tone));
    painter.drawText(pill, Qt::AlignCenter, word);
}

void Pill::set(const QString& word, Tone tone) {
    m_tone = tone;
    setAccessibleName(word);
    setFixedSize(pillWidth(word), fontMetrics().height() + 6);
    update();
}

void Pill::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintPill(painter, rect(), accessibleName(), m_tone);
}

ElidedLabel::ElidedLabel(const QFont& font, Tone tone, Qt::TextElideMode mode) : m_tone(tone), m_mode(mode) {
    setTextFormat(Qt::PlainText);
    setFont(font);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(colors().of(m_tone));
    painter.drawText(rect(), static_cast<int>(alignment()), fontMetrics().elidedText(text(), m_mode, width() + 1));
}

Switch::Switch(const QString& objectName, const QString& text) {
    setObjectName(objectName);
    setText(text);
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

QSize Switch::sizeHint() const {
    return {switchTrack.width() + 11 + fontMetrics().horizontalAdvance(text()), fontMetrics().height() + 10};
}

void Switch::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setOpacity(isEnabled() ? 1 : 0.5);
    const QRectF track(QPointF(1, (height() - switchTrack.height()) / 2.0), switchTrack);
    const double radius = track.height() / 2;
    painter.setPen(hasFocus() ? QPen(colors().text) : Qt::NoPen);
    painter.setBrush(isChecked() ? colors().action : colors().outline);
    painter.drawRoundedRect(track, radius, radius);
    painter.setPen(Qt::NoPen);
    painter.setBrush(Qt::white);
    painter.drawEllipse(QPointF(isChecked() ? track.right() - radius : track.left() + radius, track.center().y()),
                        radius - 2.5, radius - 2.5);
    painter.setPen(colors().text);
    painter.drawText(rect().adjusted(switchTrack.width() + 9, 0, 0, 0), Qt::AlignVCenter, text());
}

} // namespace qs
