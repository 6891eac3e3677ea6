#pragma once

#include "queue/json_form.h"
#include "worker/handler.h"

namespace qs {

/// Reads and checks a handlers file; docs/handlers.md has the format. Throws an Error that names the place.
Handlers readHandlersFile(const std::string& path);

/// The same format, for handlers that are not programs. `handlerFor` gets each name and its entry.
Handlers readHandlers(const JsonForm& file,
                      const std::function<Handler(const std::string&, const JsonForm&)>& handlerFor);

} // namespace qs
