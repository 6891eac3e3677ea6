#pragma once

#include "queue/decoded_job.h"

#include <span>

/// A job as JSON, for `--json` and for handler programs alike.
namespace qs {

/// What a list prints.
std::string jobJson(const DecodedJob& job);

/// What `show` prints. `modelRows`, when given, has the fetched rows for each of the job's models.
std::string jobDetailJson(const DecodedJob& job, std::span<const php::Value> modelRows = {});

/// The same for a payload that is in no row.
std::string payloadJson(const Payload& payload);

} // namespace qs
