#pragma once

#include "base/clock.h"
#include "php/value.h"

#include <optional>
#include <vector>

namespace qs {

/// The limits on a job's attempts. An empty field leaves the choice to the next source: envelope, class, worker.
struct JobOptions {
    std::optional<std::int64_t> tries;
    std::optional<std::int64_t> maxExceptions;
    std::optional<Seconds> timeout;
    std::optional<UnixTime> retryUntil;
    std::vector<Seconds> backoff;
    std::optional<bool> failOnTimeout;
    std::optional<bool> deleteWhenMissingModels;

    /// These options, with the empty ones taken from `fallback`.
    JobOptions over(const JobOptions& fallback) const;
};

/// From an envelope or from a command's properties, which differ only in the name for `tries`.
JobOptions readJobOptions(const php::Value& fields, std::string_view triesKey);
/// Stores the options that are set as properties of a command.
void writeJobOptions(const JobOptions& options, php::Value& command);

/// "1,5"
std::string backoffText(const std::vector<Seconds>& steps);
/// 5, "1,5" or [1, 5].
std::vector<Seconds> readBackoff(const php::Value& value);

} // namespace qs
