#pragma once

#include "project/open_source.h"
#include "stores/sql/connection.h"
#include "worker/worker_setup.h"

#include <QTemporaryDir>

namespace qs::test {

/// Rows as "a|b", joined by spaces, so that a test can state a whole result at a glance.
std::string queryText(const sql::Address& database, const std::string& statement);
inline std::string queryText(const std::string& sqliteFile, const std::string& statement) {
    return queryText(sql::Address{.database = sqliteFile}, statement);
}

/// A description of an App\Jobs class of tests/laravel. `script` and `more` are JSON fragments.
std::string scripted(std::string_view label, std::string_view script = {}, std::string_view more = {},
                     std::string_view shortClass = "ScriptedJob");

/// The native twins of the jobs in tests/laravel: they log each run to the file, and follow the same scripts.
Handlers scriptedHandlers(const std::string& logFile);

/// Runs an engine until it stops by itself.
WorkerStatus workUntilEmpty(const Source& source, const Handlers& handlers, EngineOptions options = {},
                            const NativeOptions& native = {});

/// A temporary folder with an SQLite file of Laravel's tables in it.
class Database {
public:
    Database();

    std::string file(std::string_view name) const;
    const std::string& path() const { return m_path; }
    std::string query(const std::string& statement) const { return queryText(address, statement); }

    sql::Address address;
    /// What source() opens, and the clock that it then follows.
    SourceRequest request;
    Clock clock = systemTime;
    ResolvedSource source() const { return openSource(request, clock); }
    std::unique_ptr<Workspace> workspace() const { return source().open(Access::Write); }

    Handlers handlers() const { return scriptedHandlers(file("runs.log")); }
    /// The labels of the runs so far, joined by spaces.
    std::string runs() const;
    /// Through Queuescope's dispatcher.
    void dispatch(const std::vector<std::string>& descriptions) const;
    WorkerStatus work(EngineOptions options = {}, const NativeOptions& native = {}) const;
    /// Adds that many failures, labelled f1, f2...
    void addFailures(int count) const;

protected:
    explicit Database(std::string_view relativePath);

private:
    QTemporaryDir m_folder;
    std::string m_path;
};

} // namespace qs::test
