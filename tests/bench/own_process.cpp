#include "own_process.h"

#include "base/text.h"
#include "support/process.h"

#include <QEventLoop>
#include <QTimer>

#include <ctime>
#include <filesystem>

namespace qs::bench {

std::size_t memoryBytes(std::string_view field) {
    const std::string status = test::readFile("/proc/self/status");
    return std::stoul(status.substr(status.find(field) + field.size() + 1)) * 1024;
}

std::size_t openFiles() {
    return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
}

Steady::duration processorTime() {
    return std::chrono::microseconds(std::clock());
}

void runEventsFor(std::chrono::milliseconds length) {
    QEventLoop loop;
    QTimer::singleShot(length, &loop, &QEventLoop::quit);
    loop.exec();
}

} // namespace qs::bench
