#pragma once

#include "project/source_request.h"
#include "queue/workspace.h"

namespace qs {

/// What the request and its .env file say, without opening the source. Throws Error.
Settings readSettings(const SourceRequest& request);

/// Finds out what is there, and changes nothing. Throws an Error that says what to try.
Source openSource(const SourceRequest& request, const Clock& clock = systemTime);

} // namespace qs
