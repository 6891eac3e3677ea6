#pragma once

#include "queue/decoded_job.h"

namespace qs {

enum class ExportFormat { JsonLines, Csv };

/// What comes before the rows.
std::string exportHeading(ExportFormat format);
/// With its line end.
std::string exportLine(ExportFormat format, const DecodedJob& job);

/// Quoted, and with an apostrophe before whatever a spreadsheet would take for a formula, a number or a date.
std::string csvText(std::string_view text);

} // namespace qs
