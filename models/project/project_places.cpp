#include "project/project_places.h"

#include "base/error.h"
#include "base/text.h"
#include "project/broker_config.h"
#include "project/database_config.h"
#include "project/ssh/tunnel.h"

#include <QFile>
#include <QUrl>

namespace qs {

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

php::Value ProjectPlaces::databaseNamed(const std::string& given) const {
    const php::Value& database = m_config["database"];
    const std::string& name = given.empty() ? database["default"].text : given;
    if (database["connections"][name].isNull()) {
        throw Error(cat("The database connection \"", name, "\" is not configured."),
                    m_request.usePhp ? "" : "Only the project's PHP can tell what it is.");
    }
    php::Value connection = flattenConnection(database["connections"][name]);
    for (const std::string_view key : {"database", "sslrootcert", "sslcert", "sslkey"}) {
        connection.set(key, php::Value::string(onThisMachine(connection[key].text)));
    }
    return connection;
}

sql::Address ProjectPlaces::reachable(const php::Value& database) const {
    sql::Address address = addressOf(database, m_folder, m_tunnel);
    std::string host = m_request.databaseHost;
    if (const auto port = sailPort(address.host, " mysql mariadb pgsql ", "FORWARD_DB_PORT", address.port)) {
        host = cat("127.0.0.1:", *port);
    }
    if (const QUrl url(toQString("//" + host)); !host.empty() && address.driver != sql::Driver::Sqlite) {
        address.host = url.host().toStdString();
        address.port = url.port(address.port);
        address.socket.clear();
    }
    return address;
}

sql::TablePlace ProjectPlaces::table(const php::Value& connectionName, const php::Value& table,
                                     const std::string& usualTable) const {
    const php::Value connection = databaseNamed(connectionName.text);
    std::string name = table.text.empty() ? usualTable : table.text;
    return {reachable(connection),
            name.insert(name.find('.') + 1, m_request.tablePrefix.value_or(connection["prefix"].text))};
}

redis::Place ProjectPlaces::redis(const std::string& name) const {
    redis::Place place = redisPlaceOf(m_config["redis"], name.empty() ? "default" : name, m_folder);
    for (net::Endpoint& node : place.address.nodes) {
        reach(node, node.host == "valkey" ? "FORWARD_VALKEY_PORT" : "FORWARD_REDIS_PORT");
        for (std::string* file : {&node.tls.authority, &node.tls.certificate, &node.tls.key}) {
            *file = onThisMachine(*file);
        }
    }
    return place;
}

redis::HorizonPlace ProjectPlaces::horizon() const {
    const php::Value& horizon = m_config["horizon"];
    redis::HorizonPlace place{redis(horizon["use"].text)};
    place.prefix = horizon["prefix"].text.empty() ? "horizon:" : horizon["prefix"].text;
    for (const auto& [name, lifetime] : {std::pair{"pending", &place.pendingLifetime},
                                         {"completed", &place.completedLifetime},
                                         {"failed", &place.failedLifetime}}) {
        *lifetime =
            60 * std::clamp<Seconds>(horizon["trim"][name].toInteger().value_or(*lifetime / 60), 0, longestSpan / 60);
    }
    return place;
}

mixed::QueuePlace ProjectPlaces::queue(const php::Value& connection) const {
    const std::string& driver = connection["driver"].text;
    if (driver == "database") {
        return table(connection["connection"], connection["table"], "jobs");
    }
    if (driver == "redis") {
        return redis(connection["connection"].text);
    }
    if (driver == "sqs") {
        return sqsAddressOf(connection);
    }
    net::Endpoint endpoint = beanstalkEndpointOf(connection);
    reach(endpoint, "FORWARD_BEANSTALKD_PORT");
    return endpoint;
}

std::string ProjectPlaces::onThisMachine(const std::string& path) const {
    const std::string base = m_config["base_path"].text + '/';
    return path.starts_with(base) ? cat(m_folder, '/', path.substr(base.size())) : path;
}

void ProjectPlaces::reach(net::Endpoint& endpoint, std::string_view sailPortVariable) const {
    const bool isContainer = endpoint.host.find_first_of(".:") == notFound && !endpoint.isOnThisMachine();
    if (const auto port = sailPort(endpoint.host, " redis valkey beanstalkd ", sailPortVariable, endpoint.port)) {
        endpoint.host = "127.0.0.1";
        endpoint.port = *port;
    } else if (isContainer && !m_request.databaseHost.empty()) {
        endpoint.host = QUrl(toQString("//" + m_request.databaseHost)).host().toStdString();
    }
    endpoint.route = m_tunnel;
}

std::optional<int> ProjectPlaces::sailPort(const std::string& host, std::string_view services,
                                           std::string_view variable, int port) const {
    if (!m_request.databaseHost.empty() || !contains(m_request.phpCommand, "sail") ||
        !contains(services, cat(' ', host, ' '))) {
        return std::nullopt;
    }
    const auto forwarded = parseInteger(envOfProject(m_request, m_folder).get(variable).value_or("")).value_or(port);
    const Labels::value_type note{cat("Sail's ", variable == "FORWARD_DB_PORT" ? "database" : host),
                                  cat("127.0.0.1:", forwarded)};
    if (std::ranges::count(m_assumed, note) == 0) {
        m_assumed.push_back(note);
    }
    return static_cast<int>(forwarded);
}

} // namespace qs
