#pragma once

#include "base/error.h"
#include "views/widgets/basics.h"

#include <QTimer>

#include <array>

namespace qs {

/// A strip that says what happened and what to try. It is hidden while it has nothing to say.
class Banner : public QWidget {
public:
    explicit Banner(const QString& objectName);

    /// Good news goes away by itself.
    void say(Tone tone, const std::string& message);
    void sayError(const Error& error) { say(Tone::Bad, error.withAdvice()); }
    /// With a Cancel button. A `total` of 0 is not known.
    void showProgress(const std::string& doing, std::size_t done, std::size_t total, std::function<void()> cancel);
    /// Adds a button to the current message, which has room for two.
    void offer(const QString& label, std::function<void()> action);
    QString text() const { return m_text->text(); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Tone m_tone = Tone::Neutral;
    QLabel* m_text = makeWrappingLabel({}, TextRole::Body);
    std::array<QPushButton*, 2> m_buttons{makeButton(u"bannerAction"_qs, {}), makeButton(u"bannerSecondAction"_qs, {})};
    std::vector<std::function<void()>> m_actions;
    double m_share = 0;
    QTimer m_expiry;
};

} // namespace qs
