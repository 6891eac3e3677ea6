#pragma once

#include "queue/decoded_job.h"

/// Single fields of a payload in Laravel's own layout, read without decoding it. Any other payload is decoded.
namespace qs::glance {

std::string_view uuid(const DecodedJob& job);
std::string displayName(const DecodedJob& job);
std::string commandClass(const DecodedJob& job);
/// False only when its command certainly is not.
bool mayBeEncrypted(const Job& row);
/// False only when it certainly belongs to none.
bool mayBeInBatch(const Job& row);

struct Soundness {
    bool readable = false;
    std::optional<Seconds> timeout;
};

Soundness soundness(const DecodedJob& job);

} // namespace qs::glance
