#pragma once

#include "base/error.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QThread>

#include <future>
#include <stop_token>

namespace qs {

/// Calls `start(deliver)` on the main thread, and waits on this one until `deliver` has been called, once.
/// Throws Cancelled.
template <typename Result, typename Start>
Result awaitFromMainThread(const Start& start, const std::stop_token& stop) {
    using namespace std::chrono_literals;
    const auto promise = std::make_shared<std::promise<Result>>();
    std::future<Result> result = promise->get_future();
    QMetaObject::invokeMethod(
        qApp, [start, promise] { start([promise](Result delivered) { promise->set_value(std::move(delivered)); }); });
    const bool onMainThread = QThread::currentThread() == qApp->thread();
    while (result.wait_for(onMainThread ? 0ms : 10ms) != std::future_status::ready) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        if (onMainThread) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
    }
    return result.get();
}

} // namespace qs
