#pragma once

#include "project/source_request.h"

#include <QSettings>

namespace qs {

/// What the window remembers. It holds paths and names, never a key. docs/files.md has the format.
class Preferences : public QSettings {
public:
    Preferences();

    /// With no location for the sample, and on first use. Empty when it was a saved connection that has gone.
    std::optional<SourceRequest> lastSource() const;
    void setLastSource(const SourceRequest& request);
    /// Those that are not saved, newest first.
    std::vector<SourceRequest> recentSources() const;
    void dropFromRecent(const std::string& location);
    /// The location, with whatever was said about it when it was last open.
    SourceRequest recall(const std::string& location) const;
    /// Whether the user has said if this project's PHP may be run.
    bool hasDecidedOnPhp(const std::string& location) const { return contains(sourceKey(location, u"usePhp"_qs)); }
    void remember(const SourceRequest& request);

    /// The key of a value that belongs to one source.
    static QString sourceKey(const std::string& location, const QString& name);
};

} // namespace qs
