#include "connections/connections_file.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "connections/config_folder.h"
#include "php/json.h"

#include <QFile>
#include <QLockFile>

#include <array>

namespace qs {
namespace {

constexpr int connectionsFormat = 1;

constexpr std::array textFields{
    std::pair{"source", &SourceRequest::location},       std::pair{"env_file", &SourceRequest::envFile},
    std::pair{"connection", &SourceRequest::connection}, std::pair{"laravel", &SourceRequest::laravelVersion},
    std::pair{"php", &SourceRequest::phpCommand},        std::pair{"db_host", &SourceRequest::databaseHost}};
constexpr std::array prefixFields{std::pair{"cache_prefix", &SourceRequest::cachePrefix},
                                  std::pair{"table_prefix", &SourceRequest::tablePrefix}};

std::string connectionsPath() {
    return configFolder() + "/connections.json";
}

SourceRequest connectionFrom(const php::Value& object) {
    SourceRequest connection;
    connection.saved = {object["id"].text, object["name"].text, object["colour"].text};
    // A mistyped value must not make it writable.
    connection.readOnly = object["read_only"].type != php::Type::Bool || object["read_only"].isTrue();
    connection.usePhp = object["use_php"].isTrue();
    for (const auto& [key, field] : textFields) {
        connection.*field = object[key].text;
    }
    for (const auto& [key, field] : prefixFields) {
        connection.*field = object[key].isString() ? std::optional(object[key].text) : std::nullopt;
    }
    for (const php::Entry& name : object["secrets"].entries) {
        connection.withheld.insert(name.value.text);
    }
    if (connection.saved.id.empty() || connection.saved.name.empty() || connection.location.empty()) {
        throw Error("A connection lacks its id, its name or its source.");
    }
    return connection;
}

} // namespace

std::vector<SourceRequest> savedConnections() {
    const std::string path = connectionsPath();
    std::vector<SourceRequest> connections;
    if (!QFile::exists(toQString(path))) {
        return connections;
    }
    try {
        const php::Value file = php::decodeJson(readInput(path), php::JsonSource::Person);
        if (file["format"].toInteger() != connectionsFormat) {
            throw Error("Its format is not known to this version of Queuescope.");
        }
        for (const php::Entry& entry : file["connections"].entries) {
            connections.push_back(connectionFrom(entry.value));
        }
    } catch (const Error& error) {
        throw Error(cat("The saved connections in ", path, " cannot be read. ", error.what()),
                    "Mend the file, or move it away.");
    }
    std::ranges::sort(connections, {}, [](const SourceRequest& one) { return toQString(one.saved.name).toLower(); });
    return connections;
}

void changeSavedConnections(const std::function<void(std::vector<SourceRequest>&)>& change) {
    makeConfigFolder();
    QLockFile lock(toQString(connectionsPath() + ".lock"));
    if (!lock.tryLock(std::chrono::seconds(5))) {
        throw Error(connectionsPath() + " cannot be written.", "Its folder is read-only, or another process holds it.");
    }
    std::vector<SourceRequest> connections = savedConnections();
    change(connections);
    std::vector<std::string> objects(connections.size());
    std::ranges::transform(connections, objects.begin(), connectionJson);
    const std::string compact =
        cat(R"({"format":)", connectionsFormat, R"(,"connections":[)", join(objects, ","), "]}");
    writeOutput(connectionsPath(), [&](const auto& write) { write(php::indentJson(compact) + '\n'); });
}

std::string connectionJson(const SourceRequest& connection) {
    php::JsonWriter json;
    json.beginObject().key("id").string(connection.saved.id).key("name").string(connection.saved.name);
    json.key("colour").stringOrNull(connection.saved.colour).key("read_only").boolean(connection.readOnly);
    for (const auto& [key, field] : textFields) {
        json.key(key).stringOrNull(connection.*field);
    }
    for (const auto& [key, field] : prefixFields) {
        connection.*field ? json.key(key).string(*(connection.*field)) : json.key(key).null();
    }
    json.key("use_php").boolean(connection.usePhp);
    return json.key("secrets").strings({connection.withheld.begin(), connection.withheld.end()}).endObject().take();
}

} // namespace qs
