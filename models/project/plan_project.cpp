#include "project/source_plan.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "project/database_config.h"

#include <QDir>
#include <QProcess>
#include <QUrl>

namespace qs {
namespace {

using php::Value;

/// Empty when the user declines, or has no PHP and named none.
std::optional<PhpCommand> phpCommandFor(const SourceRequest& request, const std::string& folder) {
    if (!request.usePhp) {
        return std::nullopt;
    }
    PhpCommand command{folder};
    for (const QString& word :
         QProcess::splitCommand(toQString(trimmed(request.phpCommand).empty() ? "php" : request.phpCommand))) {
        command.words.push_back(word.toStdString());
    }
    const std::string program = command.words.empty() ? "" : command.words.front();
    const std::string path = ChildProcess::locate(program, folder);
    if (path.empty() && !request.phpCommand.empty()) {
        throw Error(cat("The PHP command's program, \"", program, "\", was not found."));
    }
    if (path.empty()) {
        return std::nullopt;
    }
    command.words.front() = path;
    return command;
}

DotEnv envOfProject(const SourceRequest& request, const std::string& folder) {
    SourceRequest chosen = request;
    for (const std::string& name :
         {cat(folder, "/.env.", qEnvironmentVariable("APP_ENV").toStdString()), folder + "/.env"}) {
        chosen.envFile = chosen.envFile.empty() && QFile::exists(toQString(name)) ? name : chosen.envFile;
    }
    DotEnv env = readEnvFile(chosen);
    env.letEnvironmentWin();
    return env;
}

class ProjectPlanner {
public:
    ProjectPlanner(const SourceRequest& request, std::string folder, const std::stop_token& stop)
        : m_request(request),
          m_folder(std::move(folder)),
          m_php(phpCommandFor(request, m_folder)),
          m_config(readConfig(stop)),
          m_queue(m_config.values["queue"]),
          m_cache(m_config.values["cache"]) {}

    SourcePlan plan() {
        ResolvedSource& source = m_plan.source;
        source.name = QDir(toQString(m_folder)).dirName().toStdString();
        source.php = m_php;
        source.framework = m_config.values["version"].text;
        source.assumed = m_config.assumed;
        const std::string connection = chooseConnection();
        source.settings = settingsOf(m_config, connection, m_request);
        if (!m_php) {
            const bool cached = QFile::exists(toQString(m_folder + "/bootstrap/cache/config.php"));
            source.notices.push_back(cat(m_request.usePhp ? "There is no PHP here, so" : "Without its PHP,",
                                         " the settings come from .env and Laravel's defaults",
                                         cached ? ", although the application runs on its cached configuration," : "",
                                         " and the worker cannot run PHP jobs."));
        }

        const Value& queue = m_queue["connections"][connection];
        if (!queue.isNull()) {
            place(sql::Role::Jobs, queue["connection"], queue["table"], "jobs");
            source.failuresElsewhere =
                !(!m_queue["failed"].find("driver") ? m_queue["failed"]["table"].isString()
                                                    : m_queue["failed"]["driver"].text.starts_with("database"));
        }
        if (!source.failuresElsewhere) {
            place(sql::Role::Failures, m_queue["failed"]["database"], m_queue["failed"]["table"], "failed_jobs");
        }
        place(sql::Role::Batches, m_queue["batching"]["database"], m_queue["batching"]["table"], "job_batches");
        placeCache();
        const Value models = connectionNamed("");
        m_plan.layout.models = reachable(models);
        m_plan.layout.modelPrefix = models["prefix"].text;
        m_plan.layout.modelConnections = {m_config.values["database"]["default"].text};
        return std::move(m_plan);
    }

private:
    AppConfig readConfig(const std::stop_token& stop) const {
        try {
            return m_php ? askApplication(*m_php, stop) : assumeFromEnv(envOfProject(m_request, m_folder), m_folder);
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            throw m_php ? Error(error.what(), "To watch its queue all the same, open it without PHP (--no-php).")
                        : error;
        }
    }

    std::string chooseConnection() {
        std::vector<std::string>& names = m_plan.source.connections;
        for (const php::Entry& entry : m_queue["connections"].entries) {
            if (entry.value["driver"].text == "database") {
                names.push_back(entry.key);
            }
        }
        if (!m_request.connection.empty() && m_php && std::ranges::count(names, m_request.connection) == 0) {
            throw Error(cat("The application has no database queue connection \"", m_request.connection, "\"."),
                        cat("It has: ", join(names, ", "), '.'));
        }
        const std::string& usual = m_queue["default"].text;
        std::string chosen = m_request.connection.empty() || !m_php ? usual : m_request.connection;
        if (std::ranges::count(names, chosen) > 0) {
            return chosen;
        }
        const std::string& driver = m_queue["connections"][usual]["driver"].text;
        const bool inProcess = driver == "sync" || driver == "deferred" || driver == "background";
        m_plan.source.defaultIsElsewhere =
            cat("QUEUE_CONNECTION is ", usual,
                inProcess ? ": jobs run at once, in the process that dispatches them, and never wait in a queue. Set "
                            "it to database to queue them."
                          : ", which Queuescope cannot open.");
        m_plan.source.notices.push_back(
            m_plan.source.defaultIsElsewhere +
            (names.empty() ? "" : cat(" Only jobs sent to the \"", names.front(), "\" connection show here.")));
        return names.empty() ? usual : names.front();
    }

    Value connectionNamed(const std::string& given) const {
        const Value& database = m_config.values["database"];
        const std::string& name = given.empty() ? database["default"].text : given;
        if (database["connections"][name].isNull()) {
            throw Error(cat("The database connection \"", name, "\" is not configured."),
                        m_php ? "" : "Only the project's PHP can tell what it is.");
        }
        Value connection = flattenConnection(database["connections"][name]);
        for (const std::string_view key : {"database", "sslrootcert", "sslcert", "sslkey"}) {
            connection.set(key, Value::string(onThisMachine(connection[key].text)));
        }
        return connection;
    }

    /// In a container the project has another path.
    std::string onThisMachine(const std::string& path) const {
        const std::string base = m_config.values["base_path"].text + '/';
        return path.starts_with(base) ? cat(m_folder, '/', path.substr(base.size())) : path;
    }

    /// A container knows its database by a name that means nothing out here.
    sql::Address reachable(const Value& connection) {
        sql::Address address = addressOf(connection, m_folder);
        std::string host = m_request.databaseHost;
        if (host.empty() && contains(m_request.phpCommand, "sail") &&
            contains(" mysql mariadb pgsql ", cat(' ', address.host, ' '))) {
            host =
                cat("127.0.0.1:", envOfProject(m_request, m_folder).get("FORWARD_DB_PORT").value_or(cat(address.port)));
            m_plan.source.assumed = {{"Sail's database", host}};
        }
        if (const QUrl url(toQString("//" + host)); !host.empty() && address.driver != sql::Driver::Sqlite) {
            address.host = url.host().toStdString();
            address.port = url.port(address.port);
            address.socket.clear();
        }
        return address;
    }

    void place(sql::Role role, const Value& connectionName, const Value& table, const std::string& usualTable) {
        const Value connection = connectionNamed(connectionName.text);
        std::string name = table.text.empty() ? usualTable : table.text;
        m_plan.layout.tables[role] = {
            reachable(connection),
            name.insert(name.find('.') + 1, m_request.tablePrefix.value_or(connection["prefix"].text))};
    }

    void placeCache() {
        if (m_cache["driver"].text == "database") {
            place(sql::Role::Cache, m_cache["connection"], m_cache["table"], "cache");
            place(sql::Role::Locks, m_cache[m_cache["lock_connection"].text.empty() ? "connection" : "lock_connection"],
                  m_cache["lock_table"], "cache_locks");
        } else if (m_cache["driver"].text == "file") {
            // This store puts no prefix before its keys.
            m_plan.source.settings.cachePrefix = "";
            m_plan.source.settings.outerCacheIsOpen = true;
            m_plan.cacheFolder = onThisMachine(m_cache["path"].text);
            m_plan.lockFolder =
                m_cache["lock_path"].text.empty() ? m_plan.cacheFolder : onThisMachine(m_cache["lock_path"].text);
        }
    }

    const SourceRequest& m_request;
    std::string m_folder;
    std::optional<PhpCommand> m_php;
    AppConfig m_config;
    const Value& m_queue;
    const Value& m_cache;
    SourcePlan m_plan;
};

} // namespace

SourcePlan planProject(const SourceRequest& request, const std::stop_token& stop) {
    const QDir folder(toQString(request.location));
    if (!folder.exists(u"bootstrap/app.php"_qs) && !folder.exists(u".env"_qs)) {
        throw Error(cat(request.location, " is not a Laravel project."),
                    "Open the folder that holds artisan and .env.");
    }
    SourceRequest allowed = request;
    // Dependencies that are not installed, or only inside a container, leave nothing for this machine's PHP to boot.
    allowed.usePhp = request.usePhp && (!request.phpCommand.empty() || folder.exists(u"vendor/autoload.php"_qs));
    return ProjectPlanner(allowed, folder.canonicalPath().toStdString(), stop).plan();
}

} // namespace qs
