#include "queue/batch.h"

#include "base/text.h"
#include "php/json.h"
#include "php/serialization.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace qs {

std::string_view nameOf(BatchState state) {
    constexpr auto names = std::to_array<std::string_view>(
        {"running", "finished", "cancelled", "failed", "empty", "stranded", "missing-jobs"});
    return names.at(static_cast<std::size_t>(state));
}

BatchState Batch::state() const {
    if (cancelledAt) {
        return BatchState::Cancelled;
    }
    if (finishedAt) {
        return BatchState::Finished;
    }
    if (total == 0) {
        return BatchState::Empty;
    }
    return verdict.value_or(failedJobs() > 0 && waitingJobs() == 0 ? BatchState::Failed : BatchState::Running);
}

std::string Batch::title() const {
    return name.empty() ? id : cat('"', shortened(name, 120), '"');
}

void Batch::settleFinish(UnixTime now) {
    const bool ended = cancelledAt || (pending <= 0 && total > 0);
    finishedAt = ended ? std::optional(finishedAt.value_or(now)) : std::nullopt;
}

std::int64_t Batch::progress() const {
    const auto processed = static_cast<double>(total - pending);
    return total > 0 ? std::llround(100 * processed / static_cast<double>(total)) : 0;
}

std::int64_t Batch::doneJobs() const {
    return std::max<std::int64_t>(0, std::min(total - pending, total));
}

std::int64_t Batch::failedJobs() const {
    return std::max<std::int64_t>(0, std::min<std::int64_t>(std::ssize(failedUuids), total - doneJobs()));
}

php::Value Batch::readOptions() const {
    if (options.empty()) {
        return php::Value::array();
    }
    // PostgreSQL holds them as base64, and Maravel may write JSON.
    const std::string text =
        options.find_first_of(":;") == std::string::npos ? fromBase64(options).value_or(options) : options;
    return text.starts_with('{') || text.starts_with('[') ? php::decodeJson(text) : php::unserialize(text);
}

std::vector<std::string_view> Batch::recordSuccess(std::string_view uuid, UnixTime now) {
    --pending;
    std::erase(failedUuids, uuid);
    std::vector<std::string_view> due{"progress"};
    if (pending == 0) {
        finishedAt = now;
        due.emplace_back("then");
    }
    if (pending == failed) {
        due.emplace_back("finally");
    }
    return due;
}

std::vector<std::string_view> Batch::recordFailure(std::string_view uuid, bool allowFailures, UnixTime now) {
    ++failed;
    if (std::ranges::find(failedUuids, uuid) == failedUuids.end()) {
        failedUuids.emplace_back(uuid);
    }
    std::vector<std::string_view> due;
    if (allowFailures) {
        due = {"progress", "failure"};
    } else if (failed == 1) {
        cancelledAt = finishedAt = now;
    }
    if (failed == 1) {
        due.emplace_back("catch");
    }
    if (pending == failed) {
        due.emplace_back("finally");
    }
    return due;
}

} // namespace qs
