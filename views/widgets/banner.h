#pragma once

#include "base/error.h"
#include "views/widgets/basics.h"

#include <QTimer>

namespace qs {

/// A strip that says what happened and what to try. It is hidden while it has nothing to say.
class Banner : public QWidget {
public:
    explicit Banner(const QString& objectName);

    /// Good news goes away by itself.
    void say(Tone tone, const std::string& message);
    void sayError(const Error& error) { say(Tone::Bad, error.withAdvice()); }
    /// Adds a button to the current message.
    void offer(const QString& label, std::function<void()> action);
    QString text() const { return m_text->text(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Neutral;
    QLabel* m_text = makeWrappingLabel({}, TextRole::Body);
    QPushButton* m_action = makeButton(u"bannerAction"_qs, {});
    std::function<void()> m_onAction;
    QTimer m_expiry;
};

} // namespace qs
