#include "project/source_plan.h"

#include "base/error.h"
#include "base/text.h"
#include "project/project_places.h"
#include "project/ssh/tunnel.h"
#include "project/survey.h"

#include <QDir>
#include <QProcess>

namespace qs {
namespace {

using php::Value;

/// Empty when the user declines, or has no PHP and named none.
std::optional<PhpCommand> phpCommandFor(const SourceRequest& request, const std::string& folder,
                                        const SharedTunnel& tunnel) {
    if (!request.usePhp) {
        return std::nullopt;
    }
    PhpCommand command{.folder = folder, .tunnel = tunnel};
    for (const QString& word :
         QProcess::splitCommand(toQString(trimmed(request.phpCommand).empty() ? "php" : request.phpCommand))) {
        command.words.push_back(word.toStdString());
    }
    if (tunnel) {
        return command;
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

bool canOpen(const Value& connection) {
    return contains(" database redis sqs beanstalkd ", cat(' ', connection["driver"].text, ' '));
}

class ProjectPlanner {
public:
    ProjectPlanner(const SourceRequest& request, std::string folder, SharedTunnel tunnel, const std::stop_token& stop)
        : m_request(request),
          m_folder(std::move(folder)),
          m_tunnel(std::move(tunnel)),
          m_php(phpCommandFor(request, m_folder, m_tunnel)),
          m_config(readConfig(stop)),
          m_queue(m_config.values["queue"]),
          m_cache(m_config.values["cache"]) {
        m_request.usePhp = m_php.has_value();
    }

    SourcePlan plan() {
        ResolvedSource& source = m_plan.source;
        source.name = QDir(toQString(m_folder)).dirName().toStdString();
        source.php = m_php;
        source.framework = m_config.values["version"].text;
        source.assumed = m_config.assumed;
        const std::string connection = chooseConnection();
        source.settings = settingsFor(connection);
        source.settings.unseenJobs = source.defaultIsElsewhere;
        if (!m_php) {
            const bool cached = QFile::exists(toQString(m_folder + "/bootstrap/cache/config.php"));
            source.notices.push_back(cat(m_wantedPhp ? "There is no PHP here, so" : "Without its PHP,",
                                         " the settings come from .env and Laravel's defaults",
                                         cached ? ", although the application runs on its cached configuration," : "",
                                         " and the worker cannot run PHP jobs."));
        }
        placeConnections(connection);
        placeOuterCache();
        placeTables();
        if (!m_config.values["horizon"].isNull()) {
            orNotice("Horizon's records are out of reach.", [&] { m_plan.layout.horizon = m_places.horizon(); });
        }
        return std::move(m_plan);
    }

private:
    AppConfig readConfig(const std::stop_token& stop) const {
        try {
            return m_php ? askApplication(*m_php, stop) : assumeFromEnv(envOfProject(m_request, m_folder), m_folder);
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            const char* advice =
                m_tunnel ? "Check the folder and the PHP command, or open its database by URL, with the same SSH host."
                         : "To watch its queue all the same, open it without PHP (--no-php).";
            throw m_php ? Error(error.what(), advice) : error;
        }
    }

    std::string chooseConnection() {
        std::vector<std::string>& names = m_plan.source.connections;
        for (const php::Entry& entry : m_queue["connections"].entries) {
            if (canOpen(entry.value)) {
                names.push_back(entry.key);
            }
        }
        const std::vector<std::string> asked = split(m_request.connection, ',');
        for (const std::string& name : asked) {
            if (std::ranges::count(names, name) > 0) {
                m_plan.connectionsAskedFor.insert(name);
            } else if (m_php) {
                throw Error(cat("The application has no queue connection \"", name, "\" that can be opened."),
                            cat("It has: ", join(names, ", "), '.'));
            }
        }
        const std::string& usual = m_queue["default"].text;
        std::string chosen =
            asked.empty() || !m_plan.connectionsAskedFor.contains(asked.front()) ? usual : asked.front();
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
        const auto table = std::ranges::find_if(
            names, [&](const std::string& name) { return m_queue["connections"][name]["driver"].text == "database"; });
        m_plan.source.notices.push_back(
            m_plan.source.defaultIsElsewhere +
            (table == names.end() ? "" : cat(" Only jobs sent to the \"", *table, "\" connection show here.")));
        return table == names.end() ? usual : *table;
    }

    /// Without PHP only the skeleton's connections are known, so another name is taken for the open one's.
    Settings settingsFor(const std::string& connection) const {
        SourceRequest request = m_request;
        if (!m_plan.connectionsAskedFor.empty() || !m_plan.layout.connections.empty()) {
            request.connection.clear();
        }
        return settingsOf(m_config, connection, request);
    }

    /// Whether somebody has chosen it, or has changed it from what the skeleton gives every application.
    bool seemsInUse(const std::string& name, const Value& connection) const {
        const std::string& driver = connection["driver"].text;
        return name == m_queue["default"].text || name != driver || driver == "database" ||
               (driver == "redis" && (m_cache["driver"].text == "redis" || !m_config.values["horizon"].isNull())) ||
               (driver == "sqs" && contains(connection["prefix"].text, "://") &&
                !contains(connection["prefix"].text, "your-account-id")) ||
               (driver == "beanstalkd" && connection["host"].text != "localhost");
    }

    void placeConnections(const std::string& own) {
        std::vector<mixed::Connection>& connections = m_plan.layout.connections;
        if (!canOpen(m_queue["connections"][own])) {
            return;
        }
        connections.emplace_back(m_plan.source.settings, m_places.queue(m_queue["connections"][own]));
        if (const sql::TablePlace* table = connections.front().table()) {
            m_plan.layout.tables.tables[sql::Role::Jobs] = *table;
        }
        for (const std::string& name : m_plan.source.connections) {
            const Value& connection = m_queue["connections"][name];
            const bool inUse = seemsInUse(name, connection);
            const auto add = [&] { connections.emplace_back(settingsFor(name), m_places.queue(connection)); };
            const bool matters =
                (inUse && connection["driver"].text != "database") || m_plan.connectionsAskedFor.contains(name);
            if (name != own && !orNotice(matters ? cat("The connection \"", name, "\" is not shown.") : "", add) &&
                matters) {
                m_plan.source.settings.unseenJobs = cat("The connection \"", name, "\" is not open.");
            }
            if (inUse) {
                m_plan.connectionsInUse.insert(name);
            }
        }
    }

    void placeTables() {
        const Value& failed = m_queue["failed"];
        const std::vector<mixed::Connection>& connections = m_plan.layout.connections;
        sql::Layout layout = m_plan.layout.tables;
        m_plan.source.failuresElsewhere =
            !connections.empty() &&
            !(failed.find("driver") ? failed["driver"].text.starts_with("database") : failed["table"].isString());
        const auto place = [&] {
            if (!m_plan.source.failuresElsewhere) {
                layout.tables[sql::Role::Failures] = m_places.table(failed["database"], failed["table"], "failed_jobs");
            }
            layout.tables[sql::Role::Batches] =
                m_places.table(m_queue["batching"]["database"], m_queue["batching"]["table"], "job_batches");
            if (m_cache["driver"].text == "database") {
                layout.tables[sql::Role::Cache] = m_places.table(m_cache["connection"], m_cache["table"], "cache");
                layout.tables[sql::Role::Locks] =
                    m_places.table(lockConnection(), m_cache["lock_table"], "cache_locks");
            }
            const Value models = m_places.databaseNamed("");
            layout.models = m_places.reachable(models);
            layout.modelPrefix = models["prefix"].text;
            layout.modelConnections = {m_config.values["database"]["default"].text};
            m_plan.layout.tables = layout;
        };
        // A broker's jobs can be watched and run without the database.
        if (connections.empty() || connections.front().table()) {
            place();
        } else if (!orNotice("Failures and batches are out of reach.", place)) {
            m_plan.source.failuresElsewhere = true;
        }
    }

    const Value& lockConnection() const {
        return m_cache[m_cache["lock_connection"].text.empty() ? "connection" : "lock_connection"];
    }

    void placeOuterCache() {
        Settings& settings = m_plan.source.settings;
        mixed::Layout& layout = m_plan.layout;
        if (m_cache["driver"].text == "file" && m_tunnel) {
            m_plan.source.notices.emplace_back(
                "Locks and pauses are out of reach: the cache is in files on the server.");
        } else if (m_cache["driver"].text == "file") {
            // This store puts no prefix before its keys.
            settings.cachePrefix = "";
            settings.outerCacheIsOpen = true;
            layout.cacheFolder = m_places.onThisMachine(m_cache["path"].text);
            layout.lockFolder = m_cache["lock_path"].text.empty() ? layout.cacheFolder
                                                                  : m_places.onThisMachine(m_cache["lock_path"].text);
        } else if (m_cache["driver"].text == "redis") {
            if (!m_request.cachePrefix && settings.cachePrefix > "" &&
                settings.lockKeyFormat == LockKeyFormat::Joined) {
                // Up to Laravel 10 this store adds a colon.
                *settings.cachePrefix += ':';
            }
            settings.outerCacheIsOpen = orNotice("Locks and pauses are out of reach.", [&] {
                const redis::Place cache = m_places.redis(m_cache["connection"].text);
                layout.redisLocks = m_places.redis(lockConnection().text);
                layout.redisCache = cache;
            });
        }
    }

    /// For a part that the source can do without. Returns whether it worked, and otherwise tells the user, if
    /// there is a `loss` to tell of.
    bool orNotice(const std::string& loss, const std::function<void()>& place) {
        const std::string trouble = troubleWith(place);
        if (!trouble.empty() && !loss.empty()) {
            m_plan.source.notices.push_back(cat(loss, ' ', trouble));
        }
        return trouble.empty();
    }

    SourceRequest m_request;
    bool m_wantedPhp = m_request.usePhp;
    std::string m_folder;
    SharedTunnel m_tunnel;
    std::optional<PhpCommand> m_php;
    AppConfig m_config;
    const Value& m_queue;
    const Value& m_cache;
    SourcePlan m_plan;
    ProjectPlaces m_places{m_request, m_folder, m_tunnel, m_config.values, m_plan.source.assumed};
};

} // namespace

SourcePlan planProject(const SourceRequest& request, const SharedTunnel& tunnel, const std::stop_token& stop) {
    if (tunnel) {
        if (!request.usePhp) {
            throw Error("A project on a server is read through its PHP.",
                        "Allow that, or open its database by URL, with the same SSH host.");
        }
        const std::string& path = request.location;
        if (path.size() > 1 && path[0] == '~' && path[1] != '/') {
            throw Error("Another user's home folder cannot be named with ~.", "Give the project's whole path.");
        }
        // A login starts in the home folder. The dot keeps a name from being read as an option.
        return ProjectPlanner(request, path.starts_with('/') ? path : '.' + path.substr(path.empty() ? 0 : 1), tunnel,
                              stop)
            .plan();
    }
    const QDir folder(toQString(request.location));
    if (!folder.exists(u"bootstrap/app.php"_qs) && !folder.exists(u".env"_qs)) {
        throw Error(cat(request.location, " is not a Laravel project."),
                    "Open the folder that holds artisan and .env.");
    }
    SourceRequest allowed = request;
    // Dependencies that are not installed, or only inside a container, leave nothing for this machine's PHP to boot.
    allowed.usePhp = request.usePhp && (!request.phpCommand.empty() || folder.exists(u"vendor/autoload.php"_qs));
    return ProjectPlanner(allowed, folder.canonicalPath().toStdString(), nullptr, stop).plan();
}

} // namespace qs
