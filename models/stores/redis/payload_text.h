#pragma once

#include "queue/job.h"

/// In Redis a job is its bytes, so these read and set single fields and leave the rest as it is.
namespace qs::redis {

struct Stamps {
    /// The uuid, else the id; empty when it has neither.
    std::string_view name;
    std::int64_t attempts = 0;
    /// When it was pushed, and when it was first due; 0 when the payload does not say.
    UnixTime createdAt = 0;
    UnixTime dueAt = 0;
};

Stamps readStamps(std::string_view payload);
/// It stays the same from dispatch to deletion, in whichever queue the job is.
JobId idOfPayload(std::string_view payload);

/// The JSON of a top-level field, without its quotes if it is a string; empty when there is no such field.
std::string_view fieldOf(std::string_view payload, std::string_view key);
/// With that top-level field set or added. `payload` must be a JSON object.
std::string withField(std::string_view payload, std::string_view key, std::string_view json);

} // namespace qs::redis
