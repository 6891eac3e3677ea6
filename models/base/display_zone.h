#pragma once

#include "base/clock.h"

#include <string>

namespace qs {

/// The zone in which this process shows times to a person: an IANA name. It starts as UTC. Any thread may call these.
void setDisplayZone(const std::string& zone);
/// "14:05:09"
std::string displayedTimeOfDay(UnixTime time);
/// "2027-01-02 15:05:09 CET"
std::string displayedTime(UnixTime time);
/// "2027-01-02 14:05:09 UTC", for what is written to a file.
std::string utcTime(UnixTime time);

} // namespace qs
