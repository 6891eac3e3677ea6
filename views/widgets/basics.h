#pragma once

#include "items/cell.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>

class QTabWidget;

/// Small parts that every page is made of.
namespace qs {

enum class TextRole { Body, Muted, Caption, Heading, Title, Error };

/// It never reads its text as HTML.
QLabel* makeLabel(const QString& text, TextRole role = TextRole::Body);
QLabel* makeWrappingLabel(const QString& text, TextRole role = TextRole::Muted);

enum class ButtonRole { Normal, Primary, Danger, Quiet, Chip };

QPushButton* makeButton(const QString& objectName, const QString& text, const QString& iconName = {},
                        ButtonRole role = ButtonRole::Normal);
void restyleButton(QPushButton* button, const QString& text, const QString& iconName, ButtonRole role);

/// A frame that the style sheet knows by this name: "card", "toolBar", "topBar"...
QFrame* makeFrame(const QString& name);

/// A null widget is a stretch.
template <typename Layout>
Layout* makeLayout(QWidget* owner, QMargins margins, int spacing, std::initializer_list<QWidget*> widgets = {}) {
    auto* layout = new Layout(owner);
    layout->setContentsMargins(margins);
    layout->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        widget ? layout->addWidget(widget) : layout->addStretch(1);
    }
    return layout;
}

/// A card with a heading, and `aside` at the heading's right.
QFrame* makeCard(const QString& heading, QWidget* content, QWidget* aside = nullptr);

/// Gives each page the accessible name of its tab.
void nameAfterTabs(QTabWidget& tabs);

int pillWidth(const QString& word);
void paintPill(QPainter& painter, const QRect& area, const QString& word, Tone tone);

/// A state's word on its colour.
class Pill : public QWidget {
public:
    void set(const QString& word, Tone tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Muted;
};

/// One line of plain text that is cut to the room it gets.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const QFont& font, Tone tone = Tone::Neutral, Qt::TextElideMode mode = Qt::ElideRight);
    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone;
    Qt::TextElideMode m_mode;
};

class Switch : public QAbstractButton {
public:
    Switch(const QString& objectName, const QString& text);
    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
};

} // namespace qs
