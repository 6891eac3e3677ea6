#pragma once

#include "queue/decoded_job.h"

#include <span>

/// A job as JSON, for `--json` and for handler programs alike.
namespace qs {

class Inspection;
struct FetchedModel;
struct Note;

/// What a list prints.
std::string jobJson(const DecodedJob& job);

/// What `show` prints, but for what only the database knows. `modelRows`, when given, has the fetched rows for each of
/// the job's models.
std::string jobDetailJson(const DecodedJob& job, std::span<const php::Value> modelRows = {});

/// What `show` prints; with no job, what `decode` does.
std::string inspectionJson(const DecodedJob* job, const Inspection& inspection, std::span<const Note> notes,
                           std::span<const FetchedModel> models);

} // namespace qs
