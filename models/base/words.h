#pragma once

#include "base/clock.h"

#include <string>
#include <string_view>

/// Numbers and times as people read them, the same in the window and on the command line.
namespace qs::words {

/// "12,408"
std::string number(std::int64_t value);
/// "1 job", "3 jobs"
std::string count(std::int64_t value, std::string_view singular, std::string_view plural = {});
/// "45 s", "3 min 20 s", "2 d"
std::string span(Seconds seconds);
/// "0.4 ms", "120 ms", "2.5 s"
std::string elapsed(Steady::duration duration);
/// "2 min ago", "in 30 s", "now"
std::string relative(UnixTime time, UnixTime now);
/// "2027-01-02 14:05:09 UTC"
std::string exact(UnixTime time);
/// "1.2 KB"
std::string size(std::size_t bytes);
/// "0.5", "12", "1,200"
std::string rate(double value);

} // namespace qs::words
