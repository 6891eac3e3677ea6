#include "worker/php_pool.h"

#include "base/error.h"
#include "base/text.h"

#include <QDateTime>
#include <QDirIterator>

#include <utility>

namespace qs {
namespace {

using namespace std::chrono_literals;

/// Changes when a file that a booted application would not read again does.
std::size_t fingerprintOfCode(const std::string& folder) {
    const QDir project(toQString(folder));
    std::size_t sum = 0;
    const auto add = [&](const QFileInfo& file) {
        sum += qHashMulti(0, file.filePath(), file.lastModified().toMSecsSinceEpoch(), file.size());
    };
    for (const char* name :
         {".env", "composer.lock", "bootstrap/app.php", "bootstrap/providers.php", "bootstrap/cache/config.php"}) {
        add(QFileInfo(project, QLatin1String(name)));
    }
    for (const char* name : {"app", "config", "routes", "src", "lang"}) {
        for (QDirIterator files(project.filePath(QLatin1String(name)), {u"*.php"_qs}, QDir::Files,
                                QDirIterator::Subdirectories);
             files.hasNext();) {
            add(files.nextFileInfo());
        }
    }
    return sum;
}

} // namespace

PhpPool::PhpPool(PhpCommand command, php::Value orders, bool watchCode)
    : m_command(std::move(command)),
      m_orders(std::move(orders)),
      m_watchesCode(watchCode),
      m_supervisor([this](const std::stop_token& stop) { supervise(stop); }) {}

PhpPool::~PhpPool() = default;

void PhpPool::setWidth(std::size_t width) {
    const std::scoped_lock lock(m_mutex);
    m_width = width;
    m_workToDo.notify_one();
}

Readiness PhpPool::readiness() {
    const std::scoped_lock lock(m_mutex);
    if (!m_hasBooted && !m_bootError.empty()) {
        throw Error(m_bootError);
    }
    Readiness current = m_heard;
    current.ready = m_heard.trouble.empty() && m_idle.size() + m_borrowed > 0;
    current.trouble = m_bootError.empty() ? m_heard.trouble : m_bootError;
    return current;
}

std::vector<std::string> PhpPool::takeNotices() {
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_notices, {});
}

std::unique_ptr<PhpPool::Process> PhpPool::borrow(const std::stop_token& abort) {
    std::unique_lock lock(m_mutex);
    const auto current = [&] {
        return std::ranges::find(m_idle, m_generation, [](const auto& process) { return process->generation; });
    };
    while (m_processFree.wait(lock, abort, [&] { return current() != m_idle.end() || !m_bootError.empty(); }) &&
           !abort.stop_requested() && current() != m_idle.end()) {
        const auto found = current();
        auto process = std::move(*found);
        m_idle.erase(found);
        // One that died while idle must not be taken for the job's doing.
        if (isStillThere(*process)) {
            ++m_borrowed;
            return process;
        }
        m_workToDo.notify_one();
    }
    return nullptr;
}

bool PhpPool::isStillThere(Process& idle) {
    bool staying = true;
    while (const auto message = idle.bridge.receive(0ms)) {
        staying = record(*message) && staying;
    }
    return staying && !idle.bridge.hasEnded() && !idle.bridge.isSilenced();
}

void PhpPool::giveBack(std::unique_ptr<Process> process, bool fit) {
    const std::scoped_lock lock(m_mutex);
    --m_borrowed;
    if (!fit || process->generation != m_generation) {
        m_workToDo.notify_one();
    }
    if (fit) {
        m_idle.push_front(std::move(process));
        m_processFree.notify_one();
    }
}

bool PhpPool::hear(const php::Value& message) {
    const std::scoped_lock lock(m_mutex);
    return record(message);
}

bool PhpPool::record(const php::Value& message) {
    if (message["type"].text == "status") {
        WorkerSignals heard{.allPaused = !message["open"].isTrue()};
        for (const php::Entry& queue : message["paused"].entries) {
            heard.pausedQueues.insert(queue.value.text);
        }
        m_heard.trouble = message["trouble"].text;
        if (heard.allPaused && m_heard.trouble.empty() && !m_heard.workerSignals.value_or(WorkerSignals()).allPaused) {
            announce("The application is in maintenance mode, or holds its workers back.");
        }
        m_heard.workerSignals = std::move(heard);
    } else if (const std::string& why = message["why"].text; !why.empty()) {
        announce(why == "restart" ? "queue:restart was called, so PHP is restarted."
                                  : "A PHP process reached the memory limit and is replaced.");
    }
    return message["type"].text != "leaving";
}

void PhpPool::announce(std::string notice) {
    if (std::ranges::count(m_notices, notice) == 0) {
        m_notices.push_back(std::move(notice));
    }
}

void PhpPool::supervise(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    while (!stop.stop_requested()) {
        if (m_watchesCode && Steady::now() >= m_nextLookAt) {
            lock.unlock();
            watchCode();
            lock.lock();
        }
        try {
            tendIdle();
            tendBooting();
            bootMissing();
        } catch (const Error& error) {
            m_bootError = error.what();
            m_nextBootAt = Steady::now() + 2s;
            m_booting.clear();
            m_processFree.notify_all();
        }
        reapRetired(2s);
        const std::size_t width = m_width;
        const std::size_t alive = m_idle.size() + m_borrowed;
        m_workToDo.wait_for(lock, stop, m_booting.empty() ? 200ms : 3ms,
                            [&] { return m_width != width || m_idle.size() + m_borrowed < alive; });
    }
    // The processes die with this thread, so it gives them a moment to leave in good order.
    for (auto& process : std::exchange(m_idle, {})) {
        retire(std::move(process));
    }
    for (; !m_retired.empty(); std::this_thread::sleep_for(1ms)) {
        reapRetired(500ms);
    }
}

void PhpPool::tendIdle() {
    std::size_t alive = m_idle.size() + m_borrowed;
    for (auto& process : m_idle) {
        if (!isStillThere(*process) || process->generation != m_generation || alive > m_width) {
            retire(std::move(process));
            --alive;
        }
    }
    m_idle.remove(nullptr);
}

void PhpPool::tendBooting() {
    for (auto& process : m_booting) {
        if (const auto message = process->bridge.receive(0ms); message && record(*message)) {
            process->bridge.takeOutput();
            m_idle.push_back(std::move(process));
            m_hasBooted = true;
            m_bootError.clear();
            m_processFree.notify_all();
        } else if (process->bridge.hasEnded() || Steady::now() - process->startedAt > bootPatience) {
            failToBoot(process->bridge);
        }
    }
    m_booting.remove(nullptr);
}

void PhpPool::bootMissing() {
    // While the application is broken, one process at a time finds out when it is mended.
    const std::size_t most = m_bootError.empty() ? m_width : 1;
    while (Steady::now() >= m_nextBootAt && m_booting.size() < most &&
           m_booting.size() + m_idle.size() + m_borrowed < m_width) {
        m_booting.emplace_back(new Process{Bridge(m_command, m_orders), m_generation});
    }
}

void PhpPool::watchCode() {
    const auto startedAt = Steady::now();
    const std::size_t fingerprint = fingerprintOfCode(m_command.folder);
    m_nextLookAt = Steady::now() + std::max<Steady::duration>(1s, (Steady::now() - startedAt) * 100);
    if (const auto before = std::exchange(m_codeFingerprint, fingerprint); before && before != fingerprint) {
        const std::scoped_lock lock(m_mutex);
        ++m_generation;
        announce("The project's code has changed, so PHP is restarted.");
    }
}

void PhpPool::retire(std::unique_ptr<Process> process) {
    process->bridge.dismiss();
    process->startedAt = Steady::now();
    m_retired.push_back(std::move(process));
}

void PhpPool::reapRetired(Steady::duration grace) {
    m_retired.remove_if([&](const auto& process) {
        process->bridge.receive(0ms);
        return process->bridge.hasEnded() || Steady::now() - process->startedAt > grace;
    });
}

} // namespace qs
