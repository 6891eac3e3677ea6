#include "worker/worker_status.h"

#include "base/text.h"
#include "base/words.h"

#include <array>

namespace qs {

std::string WorkerEvent::details() const {
    std::vector<std::string> parts{message, shortened(output, 2000)};
    if (kind == Kind::Released || kind == Kind::TimedOut) {
        parts.push_back(delay > 0 ? cat("back in ", words::span(delay)) : "back at once");
    }
    std::erase(parts, "");
    return join(parts, " · ");
}

std::string_view nameOf(WorkerEvent::Kind kind) {
    constexpr auto names = std::to_array<std::string_view>({"done", "released", "failed", "timeout", "lost", "notice"});
    return names.at(static_cast<std::size_t>(kind));
}

std::string WorkerStatus::tally() const {
    return cat(words::number(done), " done, ", words::number(released), " released, ", words::number(failed),
               " failed");
}

std::string_view nameOf(WorkerState state) {
    constexpr auto names = std::to_array<std::string_view>({"stopped", "running", "paused", "stopping"});
    return names.at(static_cast<std::size_t>(state));
}

} // namespace qs
