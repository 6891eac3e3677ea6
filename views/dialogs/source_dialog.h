#pragma once

#include "project/open_source.h"

#include <QWidget>

/// The dialogs that lead to a source. None blocks; each calls `accepted` unless it is cancelled.
namespace qs {

using RequestHandler = std::function<void(const SourceRequest&)>;

/// Shows what is known of an open source, and lets the user say what Queuescope cannot find out.
void editSourceSettings(QWidget* parent, const SourceRequest& request, const ResolvedSource* open,
                        const RequestHandler& accepted);

/// The same fields, for a source that is not yet open.
void editMoreSettings(QWidget* parent, const SourceRequest& request, const RequestHandler& accepted);

/// Asks whether a project's PHP may be run, and with which command.
void askAboutPhp(QWidget* parent, const SourceRequest& request, const RequestHandler& accepted);

} // namespace qs
