#pragma once

#include "project/source_request.h"

#include <vector>

/// The file of saved connections, which holds no secret. docs/files.md has the format. Each call may throw Error.
namespace qs {

/// By name.
std::vector<SourceRequest> savedConnections();

/// Reads, changes and writes, as the only process that does.
void changeSavedConnections(const std::function<void(std::vector<SourceRequest>&)>& change);

/// One object, as the file has it.
std::string connectionJson(const SourceRequest& connection);

} // namespace qs
