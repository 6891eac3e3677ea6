#pragma once

#include "monitor/snapshot.h"

namespace qs {

/// The snapshot in Prometheus's text format, without a final line break.
std::string prometheusText(const Source& source, const Snapshot& snapshot);

} // namespace qs
