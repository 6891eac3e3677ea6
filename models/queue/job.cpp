#include "queue/job.h"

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

std::optional<UnixTime> stateTime(const Job& job) {
    return job.failure ? job.failure->failedAt : job.reservedAt.value_or(job.availableAt);
}

std::string_view nameOf(JobState state) {
    return jobStateNames.at(static_cast<std::size_t>(state));
}

std::string_view nounOf(JobKind kind) {
    return kind == JobKind::Failed ? "failed job" : "job";
}

} // namespace qs
