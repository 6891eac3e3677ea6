#pragma once

#include "support/database.h"
#include "support/process.h"

namespace qs::test {

/// The `php` on the PATH, or the one that PHP_BINARY names.
std::string phpBinary();

/// A migrated copy of tests/laravel, on Debian's Laravel or on that of the project that LARAVEL_APP names.
class Laravel : public Database {
public:
    /// `moreSettings` are further lines of its .env file.
    explicit Laravel(std::string_view moreSettings = {});

    std::unique_ptr<Process> start(Words artisanArguments) const;
    /// Throws Error when the command fails.
    std::string artisan(const Words& arguments) const;
    void dispatchInPhp(const std::vector<std::string>& descriptions) const;
    /// The stock worker, until its queues are empty.
    void workInPhp(const std::string& queues = "default") const;
};

} // namespace qs::test
