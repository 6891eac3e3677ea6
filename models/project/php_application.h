#pragma once

#include "project/bridge.h"
#include "queue/application.h"

#include <memory>

namespace qs {

/// Starts no PHP until it is asked something.
std::shared_ptr<Application> makePhpApplication(PhpCommand command);

} // namespace qs
