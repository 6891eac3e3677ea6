#include "project/open_source.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "project/dotenv.h"
#include "stores/sql/sql_workspace.h"
#include "stores/sql/sqlite.h"

#include <QFileInfo>
#include <QTimeZone>
#include <QVersionNumber>

namespace qs {
namespace {

QFileInfo databaseFile(const std::string& location) {
    const QFileInfo file(toQString(location));
    if (!file.exists() && contains(location, "://")) {
        // The rest of a URL may hold a password.
        throw Error(cat(location.substr(0, location.find("://")), ":// sources cannot be opened."),
                    "Queuescope opens SQLite files.");
    }
    if (!file.exists()) {
        throw Error(cat("There is no file ", location, '.'),
                    "Check the path. `queuescope sample FILE` writes a database to try.");
    }
    if (!file.isFile()) {
        throw Error(cat(location, file.isDir() ? " is a folder." : " is not a regular file."),
                    "Open the SQLite file, which in a Laravel project is database/database.sqlite.");
    }
    return file;
}

LockKeyFormat lockKeyFormatOf(const std::string& laravelVersion) {
    qsizetype end = 0;
    const QVersionNumber version = QVersionNumber::fromString(toQString(laravelVersion), &end);
    if (version.isNull() || end != std::ssize(laravelVersion) || version.majorVersion() < 8) {
        throw Error(cat('"', laravelVersion, "\" is not a Laravel version from 8 on."), "Write 10, 12 or 12.41.");
    }
    if (version.majorVersion() <= 10) {
        return LockKeyFormat::Joined;
    }
    if (version == QVersionNumber(12) || version >= QVersionNumber(12, 54)) {
        return LockKeyFormat::Hashed;
    }
    return version >= QVersionNumber(12, 41) ? LockKeyFormat::Named : LockKeyFormat::Separated;
}

DotEnv envOf(const SourceRequest& request) {
    return request.envFile.empty() ? DotEnv() : DotEnv(readInput(request.envFile), request.envFile);
}

std::string valueOr(const DotEnv& env, std::string_view name, const std::string& fallback) {
    const std::string value = env.get(name).value_or("");
    return value.empty() ? fallback : value;
}

Settings settingsFrom(const SourceRequest& request, const DotEnv& env) {
    Settings settings;
    settings.connection = request.connection.empty() ? settings.connection : request.connection;
    settings.defaultQueue = valueOr(env, "DB_QUEUE", settings.defaultQueue);
    settings.timeZone = valueOr(env, "APP_TIMEZONE", settings.timeZone);
    settings.production = env.get("APP_ENV") == "production";
    settings.cachePrefix = request.cachePrefix ? request.cachePrefix : env.get("CACHE_PREFIX");
    settings.cacheIsOpen = valueOr(env, "CACHE_STORE", valueOr(env, "CACHE_DRIVER", "database")) == "database";
    settings.fixedNow = request.now;
    if (!request.laravelVersion.empty()) {
        settings.lockKeyFormat = lockKeyFormatOf(request.laravelVersion);
    }
    const auto retryAfter = parseInteger(valueOr(env, "DB_QUEUE_RETRY_AFTER", cat(settings.retryAfter)));
    if (!retryAfter || *retryAfter < 1 || *retryAfter > longestSpan) {
        throw Error(cat(request.envFile, ": DB_QUEUE_RETRY_AFTER must be a number of seconds."));
    }
    settings.retryAfter = *retryAfter;
    if (settings.timeZone != "UTC" && !QTimeZone(QByteArray::fromStdString(settings.timeZone)).isValid()) {
        throw Error(cat(request.envFile, ": APP_TIMEZONE is not a known time zone."));
    }
    for (const std::string& key :
         split(cat(valueOr(env, "APP_KEY", ""), ',', valueOr(env, "APP_PREVIOUS_KEYS", "")), ',')) {
        settings.keys.add(key);
    }
    return settings;
}

sql::TableHints tableHintsFrom(const SourceRequest& request, const DotEnv& env) {
    sql::TableHints hints{.prefix = request.tablePrefix};
    hints.names.jobs = valueOr(env, "DB_QUEUE_TABLE", valueOr(env, "QUEUE_TABLE", hints.names.jobs));
    hints.names.failures = valueOr(env, "QUEUE_FAILED_TABLE", hints.names.failures);
    hints.names.cache = valueOr(env, "DB_CACHE_TABLE", hints.names.cache);
    hints.names.locks = valueOr(env, "DB_CACHE_LOCK_TABLE", hints.names.locks);
    return hints;
}

/// The prefix that all of the queue's keys in the lock table have, if they agree.
std::optional<std::string> cachePrefixInUse(sql::SqlWorkspace& workspace) {
    std::set<std::string> prefixes;
    const std::string& table = workspace.schema().names.locks;
    if (!table.empty()) {
        sql::Connection& database = workspace.connection();
        database.query(cat("SELECT key FROM ", database.quoted(table), " LIMIT 5000"), {}, [&](const sql::Row& row) {
            if (const auto prefix = cachePrefixOf(row.text(0))) {
                prefixes.insert(*prefix);
            }
            return true;
        });
    }
    return prefixes.size() == 1 ? std::optional(*prefixes.begin()) : std::nullopt;
}

/// Only the skeleton of Laravel 11 and later names its migrations so.
bool wasCreatedOnLaravel11(sql::SqlWorkspace& workspace) {
    const std::string table = workspace.schema().prefix + "migrations";
    sql::Connection& database = workspace.connection();
    return workspace.schema().hasColumn(table, "migration") &&
           database.scalar(cat("SELECT 1 FROM ", database.quoted(table), " WHERE migration = ?"),
                           {"0001_01_01_000002_create_jobs_table"});
}

} // namespace

Settings readSettings(const SourceRequest& request) {
    return settingsFrom(request, envOf(request));
}

Source openSource(const SourceRequest& request, const Clock& clock) {
    const QFileInfo file = databaseFile(request.location);
    const std::string path = file.canonicalFilePath().toStdString();
    const DotEnv env = envOf(request);
    const sql::TableHints hints = tableHintsFrom(request, env);
    Settings settings = settingsFrom(request, env);
    settings.clock = clock;

    const auto connect = [path, hints](const Settings& chosen, Access access) {
        if (access == Access::Write && chosen.fixedNow) {
            throw Error("Nothing can be changed while --now is set.", "Leave it out to work on the queue as it is.");
        }
        auto workspace = std::make_unique<sql::SqlWorkspace>(sql::openSqlite(path, access), hints, chosen);
        if (!workspace->jobs() && !workspace->failures() && !workspace->batches()) {
            throw Error(cat(path, " has no Laravel queue tables."),
                        "It needs jobs, failed_jobs or job_batches. Has `php artisan migrate` run?");
        }
        return workspace;
    };
    const auto workspace = connect(settings, Access::Read);
    if (!settings.cachePrefix) {
        settings.cachePrefix = cachePrefixInUse(*workspace);
    }
    if (!settings.lockKeyFormat && wasCreatedOnLaravel11(*workspace)) {
        settings.lockKeyFormat = LockKeyFormat::Hashed;
    }
    return {
        .name = file.fileName().toStdString(),
        .location = path,
        .settings = settings,
        .open = [connect, settings](Access access) -> std::unique_ptr<Workspace> { return connect(settings, access); }};
}

} // namespace qs
