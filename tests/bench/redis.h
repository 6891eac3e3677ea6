#pragma once

namespace qs::bench {

/// The PHP runner beside queue:work, and how long the server is kept busy by work on 1,000,000 jobs.
void timeRedis();

} // namespace qs::bench
