#include "items/background.h"

namespace qs {

Workspace& Background::Context::workspace() {
    if (!m_owner.m_workspace) {
        m_owner.m_workspace = m_owner.m_open(m_stop);
        ++m_owner.m_openings;
    }
    m_owner.m_workspace->cancelOn(m_stop);
    return *m_owner.m_workspace;
}

void Background::Context::post(std::function<void()> callback) const {
    QMetaObject::invokeMethod(
        &m_owner,
        [stop = m_stop, callback = std::move(callback)] {
            if (!stop.stop_requested()) {
                callback();
            }
        },
        Qt::QueuedConnection);
}

Background::Background(Opener open)
    : m_open(std::move(open)), m_thread([this](const std::stop_token& quit) { serve(quit); }) {}

Background::~Background() = default;

Ticket Background::enqueue(std::function<void(Context&)> work, ErrorHandler failed) {
    const std::scoped_lock lock(m_mutex);
    m_items.push_back({std::move(work), std::move(failed), {}});
    m_changed.notify_one();
    return Ticket(m_items.back().stop);
}

void Background::serve(const std::stop_token& quit) {
    std::unique_lock lock(m_mutex);
    while (m_changed.wait(lock, quit, [&] { return !m_items.empty(); }) && !quit.stop_requested()) {
        Item item = std::move(m_items.front());
        m_items.pop_front();
        lock.unlock();
        if (!item.stop.stop_requested()) {
            const std::stop_callback cancelOnQuit(quit, [&] { item.stop.request_stop(); });
            perform(item);
        }
        lock.lock();
    }
}

void Background::perform(const Item& item) {
    Context context(*this, item.stop.get_token());
    const auto report = [&](const Error& error) { context.post([failed = item.failed, error] { failed(error); }); };
    if (m_forget.exchange(false)) {
        m_workspace.reset();
    }
    try {
        item.work(context);
    } catch (const Cancelled&) {
        return;
    } catch (const Error& error) {
        // The file may have been replaced or migrated.
        m_workspace.reset();
        report(error);
    } catch (const std::exception& error) {
        report(Error(error.what()));
    }
}

} // namespace qs
