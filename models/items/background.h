#pragma once

#include "base/error.h"
#include "queue/workspace.h"

#include <QObject>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace qs {

/// Ends the work it stands for when it is replaced or destroyed; no callback of that work is made afterwards.
class Ticket {
public:
    Ticket() : m_stop(std::nostopstate) {}
    explicit Ticket(std::stop_source stop) : m_stop(std::move(stop)) {}
    ~Ticket() { m_stop.request_stop(); }
    Ticket(Ticket&& other) noexcept : m_stop(std::move(other.m_stop)) {}
    Ticket& operator=(Ticket&& other) noexcept {
        m_stop.request_stop();
        m_stop = std::move(other.m_stop);
        return *this;
    }

private:
    std::stop_source m_stop;
};

/// A thread that does one piece of work at a time for the GUI thread, with its own workspace if the work needs one.
class Background : public QObject {
public:
    /// What a piece of work has at hand, on the background thread.
    class Context {
    public:
        Context(Background& owner, std::stop_token stop) : m_owner(owner), m_stop(std::move(stop)) {}

        /// Opened on first use, and again after an error.
        Workspace& workspace();
        /// Goes up each time the workspace is opened, by whichever piece of work.
        int opening() const { return m_owner.m_openings; }
        const std::stop_token& stop() const { return m_stop; }
        /// Calls `callback` on the GUI thread, unless the ticket has ended by then.
        void post(std::function<void()> callback) const;

    private:
        Background& m_owner;
        std::stop_token m_stop;
    };

    using Opener = std::function<std::unique_ptr<Workspace>(const std::stop_token&)>;
    using ErrorHandler = std::function<void(const Error&)>;

    explicit Background(Opener open = {});
    ~Background() override;

    /// The next piece of work opens a new workspace, and so sees the tables as they are then.
    void forgetWorkspace() { m_forget = true; }

    /// `work(Context&)` runs in the background; then `done(result)` or `failed(error)` runs on the GUI thread.
    template <typename Work, typename Done>
    [[nodiscard]] Ticket run(Work work, Done done, ErrorHandler failed) {
        return enqueue(
            [work = std::move(work), done = std::move(done)](Context& context) {
                const auto result = std::make_shared<std::invoke_result_t<Work, Context&>>(work(context));
                context.post([done, result] { done(std::move(*result)); });
            },
            std::move(failed));
    }

private:
    struct Item {
        std::function<void(Context&)> work;
        ErrorHandler failed;
        std::stop_source stop;
    };

    Ticket enqueue(std::function<void(Context&)> work, ErrorHandler failed);
    void serve(const std::stop_token& quit);
    void perform(const Item& item);

    Opener m_open;
    std::unique_ptr<Workspace> m_workspace;
    int m_openings = 0;
    std::atomic<bool> m_forget = false;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<Item> m_items;
    std::jthread m_thread;
};

} // namespace qs
