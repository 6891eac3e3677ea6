#pragma once

#include "project/source_request.h"

#include <QIcon>

/// How a source is told from the others.
namespace qs {

/// One of `connectionColours`, the same in both themes. Not valid for any other name.
QColor connectionColour(std::string_view name);
QIcon dotIcon(const QColor& colour);
/// A dot in its colour, or else a sign of its kind.
QIcon iconOfSource(const SourceRequest& request);
/// Its saved name, or else the telling part of its location.
QString titleOfSource(const SourceRequest& request);

} // namespace qs
