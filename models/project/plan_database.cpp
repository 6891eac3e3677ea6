#include "project/source_plan.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "project/database_config.h"
#include "project/location.h"
#include "project/ssh/tunnel.h"
#include "stores/sql/drivers.h"

#include <QDir>

namespace qs {
namespace {

php::Value connectionFor(const SourceRequest& request, const DotEnv& env) {
    php::Value connection = php::Value::array();
    if (isUrl(request.location)) {
        // Here a password stays out of the list of processes. One in the URL wins.
        const std::string password = env.get("DB_PASSWORD").value_or(qEnvironmentVariable("DB_PASSWORD").toStdString());
        connection.add("url", php::Value::string(request.location))
            .add("password", php::Value::string(request.password.empty() ? password : request.password));
        return flattenConnection(std::move(connection));
    }
    const QFileInfo file(toQString(request.location));
    if (!file.isFile()) {
        throw Error(file.exists() ? cat(request.location, " is not a regular file.")
                                  : cat("There is no file ", request.location, '.'),
                    "Check the path. `queuescope connections` lists the saved names, and `queuescope sample FILE` "
                    "writes a database to try.");
    }
    connection.add("driver", php::Value::string("sqlite")).add("database", php::Value::string(request.location));
    return connection;
}

sql::TableHints tableHintsOf(const php::Value& config, const php::Value& connection, const SourceRequest& request) {
    sql::TableHints hints{.prefix = request.tablePrefix || !connection.find("prefix") ? request.tablePrefix
                                                                                      : connection["prefix"].text};
    for (const auto& [role, path] :
         {std::pair{sql::Role::Jobs, "queue.connections.database.table"},
          std::pair{sql::Role::Failures, "queue.failed.table"}, std::pair{sql::Role::Cache, "cache.table"},
          std::pair{sql::Role::Locks, "cache.lock_table"}}) {
        if (const php::Value* name = config.findPath(path); name && !name->text.empty()) {
            hints.names[role] = name->text;
        }
    }
    return hints;
}

} // namespace

DotEnv readEnvFile(const SourceRequest& request) {
    return request.envFile.empty() ? DotEnv() : DotEnv(readInput(request.envFile), request.envFile);
}

Settings readSettings(const SourceRequest& request) {
    return settingsOf(assumeFromEnv(readEnvFile(request), ""), "database", request);
}

SourcePlan planDatabase(const SourceRequest& request, const SharedTunnel& tunnel, const std::stop_token& stop) {
    const DotEnv env = readEnvFile(request);
    const php::Value connection = connectionFor(request, env);
    const sql::Address address = addressOf(connection, QDir::currentPath().toStdString(), tunnel);
    const AppConfig config = assumeFromEnv(env, "");
    SourcePlan plan;
    plan.source.name = address.driver == sql::Driver::Sqlite
                           ? QFileInfo(toQString(connection["database"].text)).fileName().toStdString()
                           : address.database;
    plan.source.settings = settingsOf(config, "database", request);
    plan.source.assumed = config.assumed;
    std::erase_if(plan.source.assumed, [](const auto& variable) {
        return variable.first.starts_with("QUEUE_") || variable.first.ends_with("_TABLE");
    });
    plan.layout.tables = sql::discoverLayout(address, sql::openDatabase(address, Access::Read, stop)->tables(),
                                             tableHintsOf(config.values, connection, request));
    return plan;
}

} // namespace qs
