#pragma once

#include "monitor/timeline.h"

namespace qs {

/// Where a source's timeline is kept between runs. docs/files.md has the format. Each call may throw Error.
class TimelineFile {
public:
    explicit TimelineFile(const Source& source);

    std::string path() const;
    /// Of a damaged file, the samples before the damage.
    Timeline read() const;
    /// Keeps what another window on the same source has written meanwhile.
    void add(Timeline timeline, UnixTime now) const;

    /// Those of sources that have not been open for longer than the charts reach back.
    static void removeExpired();

private:
    std::string m_name;
};

} // namespace qs
