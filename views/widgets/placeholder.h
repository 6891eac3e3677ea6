#pragma once

#include "base/error.h"
#include "items/cell.h"

#include <QWidget>

#include <optional>

namespace qs {

/// What stands in for content that is empty, loading or out of reach.
struct Placeholder {
    QString icon;
    QString title;
    QString detail;
    Tone tone = Tone::Muted;

    static Placeholder loading() { return {u"clock"_qs, u"Reading…"_qs}; }
    static Placeholder failure(const Error& error) {
        return {u"warning"_qs, u"This cannot be read"_qs, displayText(error.withAdvice()), Tone::Bad};
    }
    /// For content that has not been read: why it cannot be, or else that it is on its way.
    static Placeholder unread(const std::optional<Error>& trouble) { return trouble ? failure(*trouble) : loading(); }
    static Placeholder noMatch(const QString& rows) {
        return {u"search"_qs, u"No %1 match"_qs.arg(rows), u"Loosen the search or the filters."_qs};
    }

    void paint(QPainter& painter, const QRect& area) const;
};

class PlaceholderView : public QWidget {
public:
    explicit PlaceholderView(const Placeholder& placeholder) { set(placeholder); }
    void set(const Placeholder& placeholder);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Placeholder m_placeholder;
};

} // namespace qs
