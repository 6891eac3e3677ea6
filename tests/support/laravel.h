#pragma once

#include "support/database.h"
#include "support/process.h"

namespace qs::test {

/// The `php` on the PATH, or the one that PHP_BINARY names.
std::string phpBinary();

/// The three kinds of database, as rows of a test's data with the column "driver".
void addDriverRows(bool serversOnly = false);
std::string nameOf(sql::Driver driver);

/// A migrated copy of tests/laravel, on Debian's Laravel or on that of the project that LARAVEL_APP names.
class Laravel : public Database {
public:
    /// `moreSettings` are further lines of its .env file.
    explicit Laravel(std::string_view moreSettings = {}, sql::Driver driver = sql::Driver::Sqlite);

    /// Opens the folder, where `request` opens the bare database.
    SourceRequest project() const;
    /// The arguments of a Queuescope command on the project.
    Words command(Words arguments) const;
    /// `queuescope work` on the project, until its queue is empty.
    Finished workThroughPhp(Words options = {}) const;

    std::unique_ptr<Process> start(Words artisanArguments) const;
    /// Throws Error when the command fails.
    std::string artisan(const Words& arguments) const;
    void dispatchInPhp(const std::vector<std::string>& descriptions) const;
    /// The stock worker, until its queues are empty.
    void workInPhp(const std::string& queues = "default") const;
};

} // namespace qs::test

Q_DECLARE_METATYPE(qs::sql::Driver)
