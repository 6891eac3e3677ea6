#pragma once

#include <QWidget>

#include <optional>

class QProgressBar;
class QPushButton;

namespace qs {

/// A small bar and Cancel while a long read runs, and a way to start it again once it was cancelled.
class ProgressControl : public QWidget {
public:
    /// `toggle` cancels, or starts again.
    ProgressControl(QString againText, const std::function<void()>& toggle);

    /// `share` is empty while nothing runs, and 0 where it is not known.
    void display(std::optional<double> share, bool cancelled);

private:
    QString m_againText;
    QProgressBar* m_bar;
    QPushButton* m_button;
};

} // namespace qs
