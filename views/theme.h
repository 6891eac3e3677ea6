#pragma once

#include "items/cell.h"

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QObject>

class QDBusVariant;

namespace qs {

struct ThemeColors {
    QColor window, surface, sidebar, border, outline, hover, selection;
    QColor text, muted, faint, accent, action, lift;
    QColor ready, waiting, active, good, warning, bad;

    QColor of(Tone tone) const;
    /// A pale ground for text of that tone.
    QColor washOf(Tone tone) const;
};

/// The colours in force. Widgets read them when they paint.
const ThemeColors& colors();

/// The application's font, scaled.
QFont scaledFont(double scale, QFont::Weight weight = QFont::Normal);
QFont monospaceFont();

/// One of resources/icons, which takes its colour from the theme whenever it is drawn.
QIcon themedIcon(const QString& name, Tone tone = Tone::Muted);
/// For a filled button.
QIcon whiteIcon(const QString& name);

enum class ThemeMode { System, Light, Dark };

/// Dresses the whole application, and follows the desktop's choice of light or dark.
class Theme : public QObject {
    Q_OBJECT

public:
    explicit Theme(ThemeMode mode);

    ThemeMode mode() const { return m_mode; }
    void setMode(ThemeMode mode);

private Q_SLOTS:
    void desktopSettingChanged(const QString& group, const QString& key, const QDBusVariant& value);

private:
    void followDesktop();
    void apply();

    ThemeMode m_mode;
    bool m_systemIsDark;
    std::optional<bool> m_appliedDark;
};

} // namespace qs
