#include "views/theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace qs {
namespace {

class TintedIconEngine final : public QIconEngine {
public:
    /// With no tone the icon is white.
    TintedIconEngine(QString name, std::optional<Tone> tone) : m_name(std::move(name)), m_tone(tone) {}

    QIconEngine* clone() const override { return new TintedIconEngine(m_name, m_tone); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor usual = m_tone ? colors().of(*m_tone) : QColor(Qt::white);
        const QString color = (mode == QIcon::Disabled ? colors().faint : usual).name();
        const QString key = u"icon:%1%2:%3"_qs.arg(m_name, color).arg(size.width());
        QPixmap drawn;
        QFile file(u":/icons/%1.svg"_qs.arg(m_name));
        if (!QPixmapCache::find(key, &drawn) && file.open(QIODevice::ReadOnly)) {
            drawn = QPixmap(size);
            drawn.fill(Qt::transparent);
            QPainter painter(&drawn);
            QSvgRenderer(file.readAll().replace("currentColor", color.toLatin1())).render(&painter);
            painter.end();
            QPixmapCache::insert(key, drawn);
        }
        return drawn;
    }

private:
    QString m_name;
    std::optional<Tone> m_tone;
};

} // namespace

QIcon themedIcon(const QString& name, Tone tone) {
    return QIcon(new TintedIconEngine(name, tone));
}

QIcon whiteIcon(const QString& name) {
    return QIcon(new TintedIconEngine(name, std::nullopt));
}

} // namespace qs
