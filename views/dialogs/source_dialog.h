#pragma once

#include "project/source_request.h"

#include <QWidget>

namespace qs {

/// Lets the user say what the tables cannot: the .env file, the connection's name, prefixes and the version.
void editSourceSettings(QWidget* parent, const SourceRequest& request,
                        const std::function<void(const SourceRequest&)>& accepted);

} // namespace qs
