#pragma once

#include "items/opened_source.h"

namespace qs {

/// The SourceOpener of both the window and the commands.
OpenedSource openWithHandlers(const SourceRequest& request, const std::stop_token& stop);

} // namespace qs
