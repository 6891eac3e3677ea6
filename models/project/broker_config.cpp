#include "project/broker_config.h"

#include "base/error.h"
#include "base/text.h"
#include "project/database_config.h"

#include <QDir>
#include <QRegularExpression>

#include <span>

namespace qs {
namespace {

using php::Value;

/// The first of these dotted paths that is set.
std::optional<std::string> firstSet(const Value& values, std::initializer_list<std::string_view> paths) {
    for (const std::string_view path : paths) {
        if (const Value* found = values.findPath(path); found && !found->isNull() && found->toText()) {
            return found->toText();
        }
    }
    return std::nullopt;
}

std::string textAt(const Value& values, std::initializer_list<std::string_view> paths) {
    return firstSet(values, paths).value_or("");
}

std::chrono::milliseconds patienceOf(const Value& connection, std::chrono::milliseconds usual) {
    const double seconds = toQString(textAt(connection, {"patience"})).toDouble();
    return seconds > 0 && seconds < 3600 ? std::chrono::milliseconds(static_cast<int>(seconds * 1000)) : usual;
}

net::Endpoint endpointOf(const Value& connection, int usualPort) {
    net::Endpoint endpoint{.host = textAt(connection, {"host"}),
                           .patience = patienceOf(connection, net::usualPatience)};
    if (const std::size_t scheme = endpoint.host.find("://"); scheme != notFound) {
        endpoint.host.erase(0, scheme + 3);
    }
    endpoint.socket = endpoint.host.starts_with('/') ? endpoint.host : textAt(connection, {"unix_socket", "path"});
    endpoint.host = endpoint.host.empty() || endpoint.host.starts_with('/') ? "localhost" : endpoint.host;
    endpoint.port = static_cast<int>(parseInteger(textAt(connection, {"port"})).value_or(usualPort));
    return endpoint;
}

/// `options` fill in what the connection itself does not set.
Value withOptions(Value connection, std::initializer_list<const Value*> options) {
    for (const Value* more : options) {
        for (const php::Entry& entry : more->entries) {
            if (connection[entry.key].isNull()) {
                connection.set(entry.key, entry.value);
            }
        }
    }
    return connection;
}

} // namespace

redis::Address redisAddressOf(const Value& connection, const std::string& folder) {
    net::Endpoint endpoint = endpointOf(connection, 6379);
    for (const std::string& scheme :
         {textAt(connection, {"driver"}), textAt(connection, {"scheme"}), textAt(connection, {"host"})}) {
        endpoint.tls.on =
            endpoint.tls.on || contains(" tls ssl rediss valkeys ", cat(' ', scheme.substr(0, scheme.find(':')), ' '));
    }
    // As the URL, phpredis and Predis name them.
    const auto option = [&](std::string_view inUrl, std::string_view name) {
        return textAt(connection, {inUrl, cat("context.stream.", name), cat("context.ssl.", name),
                                   cat("context.", name), cat("ssl.", name)});
    };
    const auto path = [&](std::string_view inUrl, std::string_view name) {
        const std::string given = option(inUrl, name);
        return given.empty() ? given : QDir(toQString(folder)).absoluteFilePath(toQString(given)).toStdString();
    };
    endpoint.tls = {endpoint.tls.on, path("sslrootcert", "cafile"), path("sslcert", "local_cert"),
                    path("sslkey", "local_pk"), option("peer_name", "peer_name")};
    const std::string mode = textAt(connection, {"sslmode"});
    endpoint.tls.on = endpoint.tls.on || (!mode.empty() && mode != "disable") || connection.find("sslrootcert");
    const std::string database = textAt(connection, {"database"});
    if (!database.empty() && !parseInteger(database)) {
        throw Error("A Redis database is a number.", "Write it as redis://host:6379/0.");
    }
    return {.nodes = {endpoint},
            .user = textAt(connection, {"password.0", "username"}),
            .password = textAt(connection, {"password.1", "password"}),
            .database = parseInteger(database).value_or(0)};
}

redis::Place redisPlaceOf(const Value& section, const std::string& name, const std::string& folder) {
    const Value& nodes = section["clusters"][name];
    const bool isCluster = section[name].isNull();
    if (isCluster && nodes.entries.empty()) {
        throw Error(cat("The Redis connection \"", name, "\" is not configured."));
    }
    if (!section[name]["0"].isNull()) {
        throw Error(
            cat("The Redis connection \"", name, "\" uses Sentinel or replicas, which Queuescope cannot follow."),
            "Open the primary by its URL.");
    }
    Value first = isCluster ? nodes.entries.front().value : section[name];
    const auto flattened = [&](const Value& node) {
        const Value own = flattenConnection(node.isString() ? Value::array().add("url", node) : node);
        const Value& shared = isCluster ? section["clusters"]["options"] : section[""];
        return withOptions(own, {&own["options"], &shared, &shared["parameters"], &section["options"],
                                 &section["options"]["parameters"]});
    };
    first = flattened(first);
    redis::Place place{redisAddressOf(first, folder), textAt(first, {"prefix"})};
    place.address.cluster = isCluster;
    if (isCluster) {
        place.address.database = 0;
        for (const php::Entry& node : std::span(nodes.entries).subspan(1)) {
            place.address.nodes.push_back(redisAddressOf(flattened(node.value), folder).nodes.front());
        }
    }
    return place;
}

sqs::Address sqsAddressOf(const Value& connection) {
    sqs::Address address{.prefix = textAt(connection, {"prefix"}),
                         .suffix = textAt(connection, {"suffix"}),
                         .credentials = {textAt(connection, {"credentials.key", "key"}),
                                         textAt(connection, {"credentials.secret", "secret"}),
                                         textAt(connection, {"credentials.token", "token"})},
                         .profile = textAt(connection, {"profile"})};
    if (const std::string queue = textAt(connection, {"queue"}); !sqs::originOf(queue).empty()) {
        address.prefix = sqs::originOf(address.prefix).empty() || contains(address.prefix, "your-account-id")
                             ? queue.substr(0, queue.rfind('/'))
                             : address.prefix;
    }
    address.prefix.erase(address.prefix.find_last_not_of('/') + 1);
    const std::string endpoint = textAt(connection, {"endpoint"});
    address.endpoint = sqs::originOf(endpoint.empty() ? address.prefix : endpoint);
    if (address.endpoint.empty() || sqs::originOf(address.prefix).empty() ||
        contains(address.prefix, "your-account-id")) {
        throw Error("The SQS connection has no URL for its queues.",
                    "Set SQS_PREFIX, such as https://sqs.eu-west-1.amazonaws.com/123456789012.");
    }
    static const QRegularExpression regionInHost(
        uR"([/.]sqs(?:-fips)?\.([a-z0-9-]+)\.(?:vpce\.)?(?:amazonaws\.com|api\.aws))"_qs);
    address.region = regionInHost.match(toQString(address.endpoint)).captured(1).toStdString();
    for (const std::string& other :
         {textAt(connection, {"region"}), qEnvironmentVariable("AWS_REGION").toStdString(),
          qEnvironmentVariable("AWS_DEFAULT_REGION").toStdString(), std::string("us-east-1")}) {
        address.region = address.region.empty() ? other : address.region;
    }
    address.patience = patienceOf(connection, address.patience);
    if (const Value& overflow = connection["overflow"]; overflow["enabled"].isTrue()) {
        address.overflowStore = overflow["store"].text;
        address.forgetsOverflow = overflow["delete_after_processing"].isTrue();
    }
    return address;
}

net::Endpoint beanstalkEndpointOf(const Value& connection) {
    return endpointOf(connection, 11'300);
}

} // namespace qs
