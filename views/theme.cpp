#include "views/theme.h"

#include "base/files.h"
#include "base/text.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QDBusVariant>
#include <QFontDatabase>
#include <QPalette>

#include <array>

namespace qs {
namespace {

const ThemeColors lightColors{.window = 0xf6f7f9,
                              .surface = 0xffffff,
                              .sidebar = 0xf0f2f5,
                              .border = 0xe2e5ea,
                              .outline = 0xcdd2db,
                              .hover = 0xf3f4f7,
                              .selection = 0xe4e6fb,
                              .text = 0x1a1e27,
                              .muted = 0x575f6f,
                              .faint = 0xa2a9b6,
                              .accent = 0x4f46e5,
                              .action = 0x4f46e5,
                              .lift = 0x4338ca,
                              .ready = 0x1452da,
                              .waiting = 0x713fc8,
                              .active = 0x096777,
                              .good = 0x136c33,
                              .warning = 0x904d05,
                              .bad = 0xb3242e};
const ThemeColors darkColors{.window = 0x121419,
                             .surface = 0x191c23,
                             .sidebar = 0x15171d,
                             .border = 0x282c36,
                             .outline = 0x3a404d,
                             .hover = 0x20242d,
                             .selection = 0x2a2d4d,
                             .text = 0xe6e8ee,
                             .muted = 0xabb2c0,
                             .faint = 0x5c6474,
                             .accent = 0x9a9bfa,
                             .action = 0x5b54ec,
                             .lift = 0x665ff0,
                             .ready = 0x82b4fc,
                             .waiting = 0xbea4f6,
                             .active = 0x3cc4d8,
                             .good = 0x52c97f,
                             .warning = 0xf0ad45,
                             .bad = 0xf99297};
const ThemeColors* currentColors = &lightColors;

QPalette paletteOf(const ThemeColors& theme) {
    QPalette palette(theme.surface, theme.window);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                                           QPalette::HighlightedText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, theme.faint);
    }
    palette.setColor(QPalette::Base, theme.surface);
    palette.setColor(QPalette::ToolTipBase, theme.surface);
    palette.setColor(QPalette::AlternateBase, theme.hover);
    palette.setColor(QPalette::Highlight, theme.selection);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Link, theme.accent);
    return palette;
}

QString styleSheetOf(const ThemeColors& theme) {
    QString sheet = toQString(readInput(":/theme.qss"));
    const std::initializer_list<std::pair<const char*, QColor>> names{
        {"@window", theme.window},       {"@surface", theme.surface}, {"@sidebar", theme.sidebar},
        {"@border", theme.border},       {"@outline", theme.outline}, {"@hover", theme.hover},
        {"@selection", theme.selection}, {"@text", theme.text},       {"@muted", theme.muted},
        {"@faint", theme.faint},         {"@accent", theme.accent},   {"@action", theme.action},
        {"@lift", theme.lift},           {"@bad", theme.bad}};
    for (const auto& [name, color] : names) {
        sheet.replace(QLatin1String(name), color.name());
    }
    return sheet;
}

bool startedWithDarkPalette() {
    static const bool dark = QApplication::palette().window().color().lightness() < 128;
    return dark;
}

} // namespace

QColor ThemeColors::of(Tone tone) const {
    return std::array{text, muted, ready, waiting, active, good, warning, bad}.at(static_cast<std::size_t>(tone));
}

QColor ThemeColors::washOf(Tone tone) const {
    QColor wash = of(tone);
    wash.setAlphaF(this == &darkColors ? 0.16F : 0.1F);
    return wash;
}

const ThemeColors& colors() {
    return *currentColors;
}

QFont scaledFont(double scale, QFont::Weight weight) {
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setWeight(weight);
    return font;
}

QFont monospaceFont() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QApplication::font().pointSizeF() * 0.92);
    return font;
}

Theme::Theme(ThemeMode mode) : m_mode(mode), m_systemIsDark(startedWithDarkPalette()) {
    QApplication::setStyle(u"Fusion"_qs);
    QFont font = QApplication::font();
    font.setFamilies({u"Inter"_qs, font.family()});
    font.setPointSizeF(std::max(font.pointSizeF(), 9.75));
    QApplication::setFont(font);
    apply();
    followDesktop();
}

void Theme::setMode(ThemeMode mode) {
    m_mode = mode;
    apply();
}

/// Qt 6.4 does not know the desktop's colour scheme, so this asks the desktop portal.
void Theme::followDesktop() {
    const QString service = u"org.freedesktop.portal.Desktop"_qs;
    const QString path = u"/org/freedesktop/portal/desktop"_qs;
    const QString interface = u"org.freedesktop.portal.Settings"_qs;
    const QString group = u"org.freedesktop.appearance"_qs;
    const QString key = u"color-scheme"_qs;
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(service, path, interface, u"SettingChanged"_qs, this,
                SLOT(desktopSettingChanged(QString, QString, QDBusVariant)));
    auto* call = new QDBusPendingCallWatcher(
        bus.asyncCall(QDBusMessage::createMethodCall(service, path, interface, u"Read"_qs) << group << key), this);
    connect(call, &QDBusPendingCallWatcher::finished, this, [this, call, group, key] {
        if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid()) {
            desktopSettingChanged(group, key, reply.value().variant().value<QDBusVariant>());
        }
    });
}

void Theme::desktopSettingChanged(const QString& group, const QString& key, const QDBusVariant& value) {
    if (group == u"org.freedesktop.appearance" && key == u"color-scheme") {
        // 0 is "no preference", 1 dark and 2 light.
        const uint scheme = value.variant().toUInt();
        m_systemIsDark = scheme == 0 ? startedWithDarkPalette() : scheme == 1;
        apply();
    }
}

void Theme::apply() {
    const bool dark = m_mode == ThemeMode::System ? m_systemIsDark : m_mode == ThemeMode::Dark;
    if (std::exchange(m_appliedDark, dark) != dark) {
        currentColors = dark ? &darkColors : &lightColors;
        QApplication::setPalette(paletteOf(colors()));
        qApp->setStyleSheet(styleSheetOf(colors()));
    }
}

} // namespace qs
