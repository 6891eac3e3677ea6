#pragma once

#include "queue/decoded_job.h"

namespace qs {

/// One line of a job's summary, as the inspector and `show` give it.
struct Fact {
    std::string label;
    std::string value;
    /// The queue or batch that the value names, which the window makes a link.
    enum class Link { None, Queue, Batch } link = Link::None;
};

std::vector<Fact> factsOf(const Payload& payload);
std::vector<Fact> factsOf(const Job& row, const Payload& payload);

/// What the job's state means, and what happens to it next.
std::string explainState(const DecodedJob& job, Seconds retryAfter);

} // namespace qs
