#pragma once

#include "queue/dispatcher.h"
#include "queue/json_form.h"

#include <variant>

namespace qs {

/// A chain's first job. Like Bus::chain(), it takes no unique lock.
struct OutgoingChain {
    OutgoingJob head;
};

using Outgoing = std::variant<OutgoingJob, OutgoingChain, OutgoingBatch>;

/// Reads a description of work to dispatch; docs/dispatch.md has the format. Throws an Error that names the place.
/// In strict mode callables take Maravel's form, and whatever would hold a serialized object is refused.
std::vector<Outgoing> readDescription(const JsonForm& description, bool strict, UnixTime now);

} // namespace qs
