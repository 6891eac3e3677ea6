#include "queue/job.h"

#include <algorithm>
#include <array>

namespace qs {
namespace {

constexpr auto jobStateNames = std::to_array<std::string_view>({"ready", "delayed", "reserved", "expired", "failed"});

} // namespace

JobState Moment::stateOf(std::optional<UnixTime> reservedAt, UnixTime availableAt) const {
    const bool claimable = isClaimable(reservedAt, availableAt);
    if (reservedAt) {
        return claimable ? JobState::Expired : JobState::Reserved;
    }
    return claimable ? JobState::Ready : JobState::Delayed;
}

JobState Moment::stateOf(const Job& job) const {
    if (job.failure) {
        return JobState::Failed;
    }
    return stateOf(job.reservedUntil ? *job.reservedUntil - retryAfter : job.reservedAt, job.availableAt);
}

std::string labelOf(const Job& job, std::string_view name) {
    const auto found = std::ranges::find(job.labels, name, &Labels::value_type::first);
    return found == job.labels.end() ? "" : found->second;
}

std::string labelsText(const Labels& labels) {
    std::string text;
    for (const auto& [name, value] : labels) {
        text.append(text.empty() ? "" : "; ").append(name).append(": ").append(value);
    }
    return text;
}

std::optional<UnixTime> stateTime(const Job& job) {
    if (job.failure) {
        return job.failure->failedAt;
    }
    const bool isUnknown = job.availableAt == 0 || !labelOf(job, "Buried").empty();
    return job.reservedAt || isUnknown ? job.reservedAt : job.availableAt;
}

std::string_view nameOf(JobState state) {
    return jobStateNames.at(static_cast<std::size_t>(state));
}

std::string_view nounOf(JobKind kind) {
    return kind == JobKind::Failed ? "failed job" : "job";
}

} // namespace qs
