#pragma once

#include <QWidget>

#include <functional>

namespace qs {

class SourceView;

/// Holds back a step, such as closing a source, until the workers that it would cut off have stopped.
class WorkerStopper {
public:
    using Views = std::vector<SourceView*>;

    explicit WorkerStopper(QWidget& window) : m_window(window) {}

    static bool areStopped(const Views& views);
    /// Asks first, if any is running.
    void askThen(const Views& views, const QString& confirmText, const std::function<void()>& then);
    /// A second call kills the running jobs, and takes the place of the first.
    void stopThen(const Views& views, const std::function<void()>& then);

private:
    QWidget& m_window;
    /// The step that waits ends with this.
    std::unique_ptr<QObject> m_waiting;
};

} // namespace qs
