#include "project/source_plan.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "project/broker_config.h"
#include "project/database_config.h"
#include "project/location.h"
#include "project/ssh/tunnel.h"
#include "stores/redis/client.h"

#include <QDir>
#include <QSaveFile>

namespace qs {
namespace {

using php::Value;

/// Laravel's name for the driver that a URL stands for; empty for a database.
std::string brokerDriverOf(const std::string& location) {
    const std::string scheme = toQString(location.substr(0, location.find("://"))).toLower().toStdString();
    const auto isAmong = [&](std::string_view schemes) {
        return isUrl(location) && contains(schemes, cat(' ', scheme, ' '));
    };
    return isAmong(" redis rediss valkey valkeys ") ? "redis"
           : isAmong(" beanstalkd beanstalk ")      ? "beanstalkd"
           : isAmong(" sqs sqs+https sqs+http ")    ? "sqs"
                                                    : "";
}

class BrokerPlanner {
public:
    BrokerPlanner(const SourceRequest& request, SharedTunnel tunnel, const std::stop_token& stop)
        : m_request(request),
          m_tunnel(std::move(tunnel)),
          m_stop(stop),
          m_driver(brokerDriverOf(request.location)),
          m_env(readEnvFile(request)),
          m_url(flattenConnection(Value::array().add("url", Value::string(request.location)))) {
        m_env.letEnvironmentWin();
        if (!request.password.empty() && m_url["password"].isNull()) {
            m_url.set("password", Value::string(request.password));
        }
    }

    SourcePlan plan() {
        if (m_url["host"].isNull() && m_url["unix_socket"].isNull()) {
            throw Error("The URL names no host.");
        }
        if (const std::string& tables = m_url["failed"].text; !tables.empty()) {
            SourceRequest database = m_request;
            database.location = tables;
            database.password.clear();
            m_plan.layout.tables = planDatabase(database, isUrl(tables) ? m_tunnel : nullptr, m_stop).layout.tables;
            m_plan.layout.tables.tables[sql::Role::Jobs] = {};
        }
        const mixed::QueuePlace place = m_driver == "redis" ? mixed::QueuePlace(redisPlace())
                                        : m_driver == "sqs" ? mixed::QueuePlace(sqsAddress())
                                                            : beanstalkEndpoint();
        ResolvedSource& source = m_plan.source;
        source.name = m_url["host"].text.empty() ? m_driver : m_url["host"].text;
        source.settings = settings();
        m_plan.layout.connections.emplace_back(source.settings, place);
        return std::move(m_plan);
    }

private:
    net::Endpoint beanstalkEndpoint() const {
        net::Endpoint endpoint = beanstalkEndpointOf(m_url);
        endpoint.route = m_tunnel;
        return endpoint;
    }

    /// From the URL's query, else from a variable.
    void fillIn(std::string_view key, std::string_view variable) {
        if (const auto value = m_env.get(variable); value && m_url[key].isNull()) {
            m_url.set(key, Value::string(*value));
        }
    }

    void assume(std::string_view key, const std::string& value) {
        if (m_url[key].isNull()) {
            m_url.set(key, Value::string(value));
            m_plan.source.assumed.emplace_back(key, value.empty() ? "none" : value);
        }
    }

    Settings settings() {
        const std::string start = toQString(m_driver).toUpper().toStdString() + "_QUEUE";
        fillIn("queue", start);
        fillIn("retry_after", start + "_RETRY_AFTER");
        assume("queue", "default");
        assume("retry_after", "90");
        AppConfig config = assumeFromEnv(m_env, "");
        config.values.set("queue", Value::array().add("connections", Value::array().add(m_driver, m_url)));
        Settings found = settingsOf(config, m_driver, m_request);
        if (m_plan.layout.redisCache) {
            found.cacheStore = "redis";
        }
        found.outerCacheIsOpen = m_plan.layout.redisCache.has_value();
        found.cacheIsInDatabase = found.cacheIsInDatabase && !found.outerCacheIsOpen;
        return found;
    }

    redis::Place redisPlace() {
        fillIn("username", "REDIS_USERNAME");
        fillIn("password", "REDIS_PASSWORD");
        fillIn("prefix", "REDIS_PREFIX");
        fillIn("horizon", "HORIZON_PREFIX");
        fillIn("cache_db", "REDIS_CACHE_DB");
        redis::Address address = redisAddressOf(m_url, QDir::currentPath().toStdString());
        address.nodes.front().route = m_tunnel;
        redis::Client client(address, Access::Read, m_stop);
        client.isCluster();
        const redis::Place place{client.address(),
                                 m_url["prefix"].isNull() ? prefixInUse(client) : m_url["prefix"].text};
        if (const std::string horizon = m_url["horizon"].isNull() ? horizonInUse(client) : m_url["horizon"].text;
            !horizon.empty()) {
            m_plan.layout.horizon = redis::HorizonPlace{{place.address, horizon}};
        }
        if (m_env.get("CACHE_STORE").value_or(m_env.get("CACHE_DRIVER").value_or("redis")) == "redis") {
            assume("cache_db", client.isCluster() ? "0" : "1");
            m_plan.layout.redisLocks = m_plan.layout.redisCache = place;
            m_plan.layout.redisCache->address.database = parseInteger(m_url["cache_db"].text).value_or(0);
        }
        return place;
    }

    /// An empty queue has no keys, so the prefix is remembered: an undo must find its way back after a clear.
    std::string prefixInUse(redis::Client& client) {
        std::set<std::string> prefixes;
        for (const std::string& key : client.findKeys("*queues:*")) {
            if (!contains(key, "illuminate:queues:")) {
                prefixes.insert(key.substr(0, key.find("queues:")));
            }
        }
        if (prefixes.size() > 1) {
            throw Error(cat("There are queues under several prefixes: \"",
                            join({prefixes.begin(), prefixes.end()}, "\", \""), "\"."),
                        "Choose one by adding ?prefix= to the URL.");
        }
        const std::string path = cat(stateFolder("prefixes"), '/', hashedName(client.address().text()));
        if (QSaveFile memory(toQString(path)); !prefixes.empty() && memory.open(QIODevice::WriteOnly)) {
            memory.write(prefixes.begin()->c_str());
            memory.commit();
        }
        if (!prefixes.empty()) {
            return *prefixes.begin();
        }
        const bool remembered = QFile::exists(toQString(path));
        assume("prefix", remembered ? readInput(path) : "");
        if (!remembered) {
            m_plan.source.notices.emplace_back("No queue has jobs, so the application's key prefix cannot be seen and "
                                               "none is assumed. If it has one, add ?prefix= to the URL.");
        }
        return m_url["prefix"].text;
    }

    std::string horizonInUse(redis::Client& client) {
        std::set<std::string> prefixes;
        for (const std::string& key : client.findKeys("*horizon*s")) {
            for (const std::string_view ending : {"recent_jobs", "failed_jobs", "supervisors"}) {
                if (key.ends_with(cat(':', ending))) {
                    prefixes.insert(key.substr(0, key.size() - ending.size()));
                }
            }
        }
        if (prefixes.size() > 1) {
            m_plan.source.notices.push_back(
                cat("Horizon has records under several prefixes: ", join({prefixes.begin(), prefixes.end()}, ", "),
                    ". Choose one by adding ?horizon= to the URL."));
        }
        return prefixes.size() == 1 ? *prefixes.begin() : "";
    }

    /// sqs://HOST/ACCOUNT[/QUEUE]
    sqs::Address sqsAddress() {
        const std::vector<std::string> path = split(m_url["database"].text, '/');
        if (path.empty() || path.size() > 2) {
            throw Error("The URL must name an account, and may name a queue.",
                        "Write it as sqs://sqs.eu-west-1.amazonaws.com/123456789012/default.");
        }
        const std::string host = m_url["host"].text;
        const std::string scheme = m_url["driver"].text;
        const bool isPlain = scheme == "sqs+http" || (scheme == "sqs" && net::isLoopback(host));
        m_url.set("prefix",
                  Value::string(cat(isPlain ? "http://" : "https://", contains(host, ":") ? cat('[', host, ']') : host,
                                    m_url["port"].isNull() ? "" : ":", m_url["port"].text, '/', path.front())));
        if (path.size() == 2) {
            m_url.set("queue", Value::string(path.back()));
        }
        fillIn("suffix", "SQS_SUFFIX");
        if (!m_url["username"].isNull()) {
            m_url.set("key", m_url["username"]).set("secret", m_url["password"]);
        } else if (m_url["profile"].isNull()) {
            fillIn("key", "AWS_ACCESS_KEY_ID");
            fillIn("secret", "AWS_SECRET_ACCESS_KEY");
            fillIn("token", "AWS_SESSION_TOKEN");
        }
        return sqsAddressOf(m_url);
    }

    const SourceRequest& m_request;
    SharedTunnel m_tunnel;
    const std::stop_token& m_stop;
    std::string m_driver;
    DotEnv m_env;
    /// Its parts and its query.
    Value m_url;
    SourcePlan m_plan;
};

} // namespace

bool isBrokerUrl(const std::string& location) {
    return !brokerDriverOf(location).empty();
}

SourcePlan planBroker(const SourceRequest& request, const SharedTunnel& tunnel, const std::stop_token& stop) {
    return BrokerPlanner(request, tunnel, stop).plan();
}

} // namespace qs
